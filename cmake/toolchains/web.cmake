# WebAssembly with SIMD and exceptions, by the Emscripten whose emcc is on the PATH. With SHOAL_WEB_THREADS it has threads,
# for which a page must be cross-origin isolated.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SHOAL_WEB_THREADS)

set(CMAKE_C_FLAGS_INIT "-msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
# A browser's WebGL 2 is the only OpenGL. Each thread gets as much stack as on Linux.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -sSTACK_SIZE=8MB")
if(SHOAL_WEB_THREADS)
    string(APPEND CMAKE_C_FLAGS_INIT " -pthread")
    # A worker starts only once the main thread has yielded, so eight are started first.
    string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=8MB"
                                              " -sPTHREAD_POOL_SIZE=8")
endif()
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
