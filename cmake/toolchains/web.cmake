# WebAssembly with SIMD and exceptions, by the Emscripten whose emcc is on the PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)

# With atomics, one compilation serves both links: that with threads, and that without.
set(CMAKE_C_FLAGS_INIT "-msimd128 -matomics -mbulk-memory -fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")

string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT
       -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
       # The stacks are as large as on Linux, or an eighth of that for a worker.
       -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sDEFAULT_PTHREAD_STACK_SIZE=1MB
       # web/page.js and web/command.js fill the file system, and then call main.
       -sMODULARIZE -sEXPORT_NAME=createProgram -sINVOKE_RUN=0 -sENVIRONMENT=web,worker,node
       -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS,GL -sFORCE_FILESYSTEM -lnodefs.js
       # conda-forge's Binaryen is two versions behind.
       -Wno-version-check -Wno-pthreads-mem-growth)
