#include <shoal/core/detail/platform.hpp>
#include <shoal/core/program_files.hpp>

#include <emscripten.h>
#include <emscripten/threading.h>

#include <optional>

// The inline JavaScript of SDL and of the network calls these without asking for them.
EM_JS_DEPS(shoal, "$autoResumeAudioContext,$dynCall,$stringToUTF8,$UTF8ToString");

namespace shoal {

/// WebAssembly has no file of its own, so its assets are in /assets.
std::string program_path() { return "/program"; }

namespace detail::platform {
namespace {

struct LentLoop {
    FunctionRef<bool()> frame;
    FunctionRef<int()> finish;
};

std::optional<LentLoop> lent_loop;

}  // namespace

// What web/page.js and web/command.js call once they have the loop.
extern "C" EMSCRIPTEN_KEEPALIVE bool shoal_frame() { return lent_loop->frame(); }
extern "C" EMSCRIPTEN_KEEPALIVE int shoal_finish() { return lent_loop->finish(); }

bool has_threads() { return emscripten_has_threading_support() != 0; }

/// Emscripten's isatty says yes to anything.
bool has_terminal() { return false; }

void prepare_process() {}

void end_process_after(unsigned /*seconds*/) {}

void lend_loop_to_browser(FunctionRef<bool()> frame, FunctionRef<int()> finish) {
    lent_loop = {frame, finish};
    EM_ASM({ Module["hasLentLoop"] = true; });
    // Emscripten's own way out of `main` is an exception, which would destroy all that the frames use. A trap unwinds
    // nothing.
    __builtin_trap();
}

long process_id() { return 1; }

}  // namespace detail::platform
}  // namespace shoal
