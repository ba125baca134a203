#include <fstream>

#ifdef FUZZES_ROLLBACK
#include "rollback/readers.hpp"
#else
#include "net/readers.hpp"
#endif

// FUZZED is one of the functions in readers.hpp. The fuzzer starts from valid packets, which are written to the folder
// of the corpus, the last argument.
// NOLINTNEXTLINE(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    std::ofstream(std::string((*arguments)[*count - 1]).append("/true"), std::ios::binary)
        << loaders::ValidPackets().FUZZED;
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    loaders::FUZZED({reinterpret_cast<const char*>(data), size});
    return 0;
}
