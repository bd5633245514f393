# Builds roofline.cpp in OUT, with the part of the core that it needs. Runs in src/.
CORE = $(wildcard assign/*.cpp data/*.cpp kernel/*.cpp partition/*.cpp support/*.cpp)
HEADERS = $(wildcard */*.h)

$(OUT)/roofline: ../bench/roofline.cpp ../bench/peaks.cpp $(CORE:%.cpp=$(OUT)/%.o)
	$(COMPILER) -ffp-contract=fast $^ -o $@

$(OUT)/%.o: %.cpp $(HEADERS)
	mkdir -p $(@D)
	$(COMPILER) -c $< -o $@
