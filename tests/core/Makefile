# Builds the core without R, and the program that exercises it. Run from src/, with GNU make:
#
#   make -C src -f ../tests/core/Makefile && src/core
CXXFLAGS = -std=gnu++17 -I. -pthread -Wall -Wextra -Werror
CORE = $(patsubst %.cpp,%.o,$(filter-out models/cholesky.cpp,$(wildcard */*.cpp)))
PROGRAM = $(patsubst ../tests/core/%.cpp,core_%.o,$(wildcard ../tests/core/*.cpp))

core: $(CORE) $(PROGRAM)
	$(CXX) $(CXXFLAGS) $^ -o $@

core_%.o: ../tests/core/%.cpp $(wildcard ../tests/core/*.h)
	$(CXX) $(CXXFLAGS) -c $< -o $@

$(CORE) $(PROGRAM): $(wildcard */*.h)
