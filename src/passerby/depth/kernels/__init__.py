"""The inner loops, in Cython's pure-Python mode. `setup.py` compiles them.

They check no bounds. Each one checks its arguments' shapes on entry and makes its indices from
comparisons that NaN fails.
"""
