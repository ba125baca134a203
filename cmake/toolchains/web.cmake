# WebAssembly with SIMD and exceptions, by the Emscripten whose emcc is on the PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

set(CMAKE_C_FLAGS_INIT "-msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
# A browser's WebGL 2 is the only OpenGL. The stack is as large as on Linux.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -sSTACK_SIZE=8MB")
# From -O2 on the link runs Binaryen, whose version on conda-forge is too old for this Emscripten.
set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT -O1)
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
