#include "render/meshes/shader_variants.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

namespace shoal::detail {
namespace {

constexpr std::string_view hooks_glsl =
#include "shaders/hooks.glsl.inc"
    ;
constexpr std::string_view surface_vertex_glsl =
#include "shaders/surface_vertex.glsl.inc"
    ;
constexpr std::string_view surface_fragment_glsl =
#include "shaders/surface_fragment.glsl.inc"
    ;

/// A user's GLSL without what a driver might choke on: the byte order mark, and comments, which may be in any script.
/// Every line keeps its number.
std::string strip_comments(std::string_view glsl) {
    if (glsl.starts_with("\xEF\xBB\xBF")) glsl.remove_prefix(3);
    std::string code;
    while (!glsl.empty()) {
        const bool is_block = glsl.starts_with("/*");
        if (!is_block && !glsl.starts_with("//")) {
            code += glsl.front() == '\0' ? '?' : glsl.front();
            glsl.remove_prefix(1);
            continue;
        }
        const std::size_t end = is_block ? glsl.find("*/", 2) : glsl.find_first_of("\r\n");
        const std::string_view comment = glsl.substr(0, end == std::string_view::npos || !is_block ? end : end + 2);
        code.append(" ").append(std::ranges::count(comment, '\n'), '\n');
        glsl.remove_prefix(comment.size());
    }
    return code;
}

bool defines(std::string code, std::string_view function) {
    std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return code.find(concat({"void", function, "(inout"})) != std::string::npos;
}

bool has_word(std::string_view code, std::string_view word) {
    const auto joins = [&](std::size_t at) {
        return at < code.size() && (code[at] == '_' || std::isalnum(static_cast<unsigned char>(code[at])) != 0);
    };
    for (std::size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
        if (!(joins(at) && joins(at - 1)) && !joins(at + word.size())) return true;
    }
    return false;
}

/// Describes a mistake in a user's shader that the driver would pass over, or would report at a line of Shoal's own.
/// Empty if there is none.
std::string_view find_mistake(const std::string& code) {
    if (code.starts_with("\xFF\xFE") || code.starts_with("\xFE\xFF")) return "it is UTF-16; save it as UTF-8";
    if (has_word(code, "#version")) return "leave out its #version, which Shoal supplies";
    if (std::ranges::count(code, '{') > std::ranges::count(code, '}') && !has_word(code, "#else"))
        return "it lacks a }";
    for (const char* hook : {"shape", "paint"}) {
        if (has_word(code, concat({"void ", hook})) && !defines(code, hook)) return "its parameter must be inout";
    }
    if (std::regex_search(code, std::regex(R"(\buniform(\s{1,99}\w{1,99}){1,2}\s{1,99}u_)")))
        return "names that begin with u_ are taken, so call its uniform something else";
    if (!defines(code, "shape") && !defines(code, "paint"))
        return "it has neither void shape(inout Vertex) nor void paint(inout Pixel)";
    return {};
}

/// Whether a shader may set what only the metallic-roughness material has.
bool sets_material(std::string_view code) {
    return std::ranges::any_of(std::array{"metallic", "roughness", "occlusion", "emissive"},
                               [&](const char* field) { return has_word(code, concat({".", field})); });
}

Result<SurfaceProgram> compile_surface(ShaderFeatures features, const Shader* shader) {
    const std::string code = shader ? strip_comments(shader->glsl) : "";
    if (const std::string_view fault = shader ? find_mistake(code) : ""; !fault.empty())
        return Error{std::string(fault)};
    if (features.has(ShaderFeatures::lit) && sets_material(code)) features.set(ShaderFeatures::pbr, true);
    Result<gl::Program> program = gl::Program::compile(
        {features.preamble(), hooks_glsl, "\n#line 1\n", code, "\n#undef discard\n",
         defines(code, "shape") ? "#define SHOAL_SHAPES\n" : "", defines(code, "paint") ? "#define SHOAL_PAINTS\n" : "",
         surface_vertex_glsl, surface_fragment_glsl});
    if (!program) return program.error();
    gl::assign_units(*program);
    Result<CustomUniforms> uniforms = shader ? CustomUniforms::of(*program) : CustomUniforms();
    if (!uniforms) return uniforms.error();
    return SurfaceProgram{*std::move(program), *std::move(uniforms)};
}

}  // namespace

const Result<SurfaceProgram>& ShaderVariants::find(ShaderFeatures features,
                                                   const std::shared_ptr<const Shader>& shader) {
    if (shader && !with_shader_.contains(shader))
        std::erase_if(with_shader_, [](const auto& each) { return each.first.expired(); });
    Variants& variants = shader ? with_shader_[shader] : without_shader_;
    auto found = variants.find(features.key());
    if (found == variants.end())
        found = variants.emplace(features.key(), compile_surface(features, shader.get())).first;
    return found->second;
}

}  // namespace shoal::detail
