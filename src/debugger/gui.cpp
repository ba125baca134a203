#include "debugger/gui.hpp"

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/render/opengl.hpp>

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>

#include "debugger/input_queue.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

constexpr std::uint64_t max_font_bytes = std::uint64_t{256} << 20;

/// How far a press may move, in points, and still be a click. One that moves further is a drag, and turns the camera.
constexpr float click_slack = 3;

/// The bytes of a font file, or none if it cannot be read or is no font: Dear ImGui's rasteriser does not check them.
std::string read_font(const std::string& path) {
    const Result<std::string> bytes = read_file(path, max_font_bytes);
    const std::string_view tag = bytes && bytes->size() > 1000 ? std::string_view(*bytes).substr(0, 4) : "";
    const bool is_font = tag == "ttcf" || tag == "OTTO" || tag == "true" || tag == std::string_view("\0\1\0\0", 4);
    return is_font ? *bytes : std::string();
}

vec2 point_of(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

/// Dear ImGui's context, with its SDL and OpenGL backends.
struct Gui::Backend {
    /// Makes this ImGui context current until the result is destroyed. The host program may have a context of its own.
    [[nodiscard]] auto enter() const {
        ImGuiContext* const outer = ImGui::GetCurrentContext();
        ImGui::SetCurrentContext(context);
        return ScopeGuard([outer] { ImGui::SetCurrentContext(outer); });
    }

    explicit Backend(SDL_Window* window) {
        ImGuiContext* const outer = ImGui::GetCurrentContext();
        context = ImGui::CreateContext();
        ImGui::SetCurrentContext(outer);
        const auto inside = enter();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.ConfigDragClickToInputText = true;
        io.UserData = &characters;
        set_style();
        ImGui_ImplSDL2_InitForOpenGL(window, SDL_GL_GetCurrentContext());
        start_renderer();
    }

    static void start_renderer() {
        ImGui_ImplOpenGL3_Init(epoxy_is_desktop_gl() ? "#version 410 core" : "#version 300 es");
    }

    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    ~Backend() {
        const auto inside = enter();
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext(context);
    }

    /// Rebuilds the font atlas if new characters have been shown. A whole CJK font would take seconds to rasterise, so
    /// only those are included.
    void add_new_characters(const std::string& chosen_font) {
        if (characters.size() == std::exchange(characters_in_atlas, characters.size())) return;
        if (!font) {
            font = read_font(chosen_font);
            for (const std::string& path : cjk_font_paths()) {
                if (font->empty()) font = read_font(path);
            }
        }
        if (font->empty()) return;

        ranges.clear();
        for (const ImWchar character : characters) ranges.insert(ranges.end(), {character, character});
        ranges.push_back(0);
        ImFontConfig config;
        config.MergeMode = true;
        config.FontDataOwnedByAtlas = false;
        ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
        atlas.Clear();
        atlas.AddFontDefault();
        atlas.AddFontFromMemoryTTF(font->data(), static_cast<int>(font->size()), 17, &config, ranges.data());
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }

    ImGuiContext* context = nullptr;
    InputQueue input;
    bool wants_mouse = false;
    bool wants_keyboard = false;

    ShownCharacters characters;
    std::size_t characters_in_atlas = 0;
    std::optional<std::string> font;
    std::vector<ImWchar> ranges;
};

Gui::Gui(Window& window, std::string font) : window_(window), font_(std::move(font)) { attach(window); }

Gui::~Gui() { detach(window_); }

void Gui::on_context_restored() {
    if (!backend_) return;
    const auto inside = backend_->enter();
    ImGui_ImplOpenGL3_Shutdown();
    Backend::start_renderer();
}

void Gui::show(FunctionRef<vec2()> panels) {
    SDL_Window* const window = attach(window_);
    if (!backend_) backend_ = std::make_unique<Backend>(window);
    const auto inside = backend_->enter();
    backend_->add_new_characters(font_);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    backend_->input.feed(ImGui::GetIO());
    ImGui::NewFrame();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    uncovered_share_ = glm::clamp(panels() / glm::max(vec2(screen.x, screen.y), 1.0F), 0.0F, 1.0F);
    ImGui::Render();
    backend_->wants_mouse = ImGui::GetIO().WantCaptureMouse;
    backend_->wants_keyboard = ImGui::GetIO().WantTextInput;
    shown_ = true;
}

void Gui::hide() {
    if (!std::exchange(shown_, false)) return;
    // While hidden, Dear ImGui will not hear of the keys and buttons that are released.
    const auto inside = backend_->enter();
    backend_->input = {};
    ImGui::GetIO().ClearInputKeys();
}

bool Gui::handle_event(const SDL_Event& event) {
    if (event.type == SDL_KEYDOWN) {
        const SDL_Keycode key = event.key.keysym.sym;
        const bool is_new = event.key.repeat == 0;
        if (key == SDLK_F1 && is_new) ++gestures_.toggles;
        if (key == SDLK_F5 && is_new) ++gestures_.pauses;
        if (key == SDLK_F6) ++gestures_.steps;
    }
    if (!shown_) return false;

    const bool is_button = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
    const bool is_mouse = is_button || event.type == SDL_MOUSEMOTION || event.type == SDL_MOUSEWHEEL;
    const bool is_typing = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP || event.type == SDL_TEXTINPUT;
    backend_->input.add(event);

    if (event.type == SDL_MOUSEMOTION && press_ &&
        glm::distance(*press_, point_of(event.motion.x, event.motion.y)) > click_slack)
        press_.reset();
    if (is_button && event.button.button == SDL_BUTTON_LEFT) {
        if (event.type == SDL_MOUSEBUTTONUP) gestures_.click = press_;
        press_ =
            event.type == SDL_MOUSEBUTTONDOWN ? std::optional(point_of(event.button.x, event.button.y)) : std::nullopt;
    }
    return (is_mouse && backend_->wants_mouse) || (is_typing && backend_->wants_keyboard);
}

bool Gui::wants_text_input() const { return shown_ && (backend_->wants_keyboard || backend_->wants_mouse); }

void Gui::draw() {
    if (!shown_) return;
    const auto inside = backend_->enter();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    // A backend that was compiled for desktop OpenGL also sets the polygon mode, which does no harm.
    if (!epoxy_is_desktop_gl()) glGetError();
}

}  // namespace shoal::detail
