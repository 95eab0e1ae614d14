# Names for the kernels' arrays, since `float[:, ::1]` is not a valid Python annotation.
ctypedef const unsigned short[:, ::1] Depth
ctypedef const float[:, ::1] FloatsIn2
ctypedef const float[:, :, ::1] FloatsIn3
ctypedef const int[::1] IntsIn
ctypedef const double[:, ::1] DoublesIn2

ctypedef short[::1] Shorts
ctypedef short[:, ::1] Shorts2
ctypedef unsigned short[::1] Readings
ctypedef unsigned short[:, ::1] Readings2
ctypedef int[::1] Ints
ctypedef unsigned long long[::1] Masks
ctypedef float[::1] Floats
ctypedef float[:, ::1] Floats2
ctypedef double[:, ::1] Doubles2
ctypedef unsigned char[:, :, ::1] Bytes3
