# Names for the kernels' arrays, since `float[:, ::1]` is not a valid Python annotation.
ctypedef const unsigned char[::1] BytesIn
ctypedef unsigned short[::1] Pixels
ctypedef float[:, ::1] Points
