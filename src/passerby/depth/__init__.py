"""People in depth images: voxels, candidates, descriptors, the detector."""
