"""Inner loops, in Cython's pure-Python mode. They read untrusted bytes, and check their bounds."""
