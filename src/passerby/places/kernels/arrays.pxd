# Names for the kernels' arrays, since `float[:, ::1]` is not a valid Python annotation.
ctypedef const unsigned char[:, ::1] BytesIn2
ctypedef const int[:, ::1] IntsIn2

ctypedef unsigned char[:, ::1] Bytes2
ctypedef int[::1] Ints
ctypedef int[:, ::1] Ints2
ctypedef float[:, ::1] Floats2
ctypedef double[:, ::1] Doubles2
