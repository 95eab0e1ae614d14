# Names for the kernels' arrays, since `float[:, ::1]` is not a valid Python annotation.
ctypedef const unsigned short[:, ::1] Depth
ctypedef const float[:] AnyFloats
ctypedef const float[:, ::1] FloatsIn2
ctypedef const float[:, :, ::1] FloatsIn3
ctypedef const double[::1] DoublesIn

ctypedef float[::1] Floats
ctypedef float[:, ::1] Floats2
ctypedef double[::1] Doubles
