#include <cstdio>
#include <cstdlib>
#define tune(name, v)                                                \
  ([]() {                                                            \
    static const double x = getenv(name) ? atof(getenv(name)) : (v); \
    return x;                                                        \
  }())
