"""The logic of the pipeline's stages, as plain functions that know nothing of DVC or Prefect."""
