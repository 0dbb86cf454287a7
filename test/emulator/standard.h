// The headers of the C++ library that every emulated kernel has, to be compiled once.
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>
