"""The descriptors that the study compares with FPFH. Only a model that uses one loads them."""
