// Draws a picture and leaks 4,321 bytes. LeakSanitizer must report those, and none of the driver's.

#include <shoal/render.hpp>

#include <thread>

int main() {
    shoal::App app({.threads = 1});
    app.add_plugin(shoal::RenderPlugin{*shoal::Window::open({.width = 64, .height = 64, .offscreen = true})});
    app.frame(0);
    // The stack of a thread that has ended cannot keep the address reachable.
    std::thread([] { [[maybe_unused]] char* volatile lost = new char[4321]; }).join();
}
