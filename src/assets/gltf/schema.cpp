#include "assets/gltf/schema.hpp"

#include <shoal/container/detail/refusal.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace shoal::detail {
namespace {

using Json = nlohmann::json;

constexpr int max_json_depth = 128;

/// Estimates of the memory that the JSON parsers take for a value, for an object that is kept, and for a material.
constexpr std::size_t bytes_per_value = 100;
constexpr std::size_t bytes_per_object = 700;
constexpr std::size_t bytes_per_material = 2000;

constexpr std::string_view read_extensions[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",         "KHR_draco_mesh_compression",
    "KHR_lights_punctual",     "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",     "KHR_mesh_quantization",           "KHR_texture_transform"};

/// A file that requires one of these loads without it, since they only refine a surface.
constexpr std::string_view refining_extensions[] = {"KHR_materials_clearcoat", "KHR_materials_ior",
                                                    "KHR_materials_sheen", "KHR_materials_specular",
                                                    "KHR_materials_variants"};

/// One entry of the glTF schema: a property's name, its type, and whether it is required.
struct Property {
    enum class Type : std::uint8_t { text, flag, whole, number, index, indices_by_name, object, extras };

    std::string_view name;
    Type type;
    /// For an index: the name of the top-level list that it points into. Empty if it is into no such list.
    std::string_view list = {};
    std::span<const Property> members = {};
    bool is_required = false;
    bool is_array = false;
    /// The length that an array must have, or zero for any.
    std::size_t length = 0;
    /// Whether a wrong value costs a note, and not the file.
    bool is_dispensable = false;

    constexpr Property required() const { return {name, type, list, members, true, is_array, length}; }
    constexpr Property array(std::size_t count = 0) const {
        return {name, type, list, members, is_required, true, count};
    }
    constexpr Property dispensable() const { return {name, type, list, members, false, is_array, length, true}; }
};

namespace gltf {

constexpr Property text(std::string_view name) { return {name, Property::Type::text}; }
constexpr Property flag(std::string_view name) { return {name, Property::Type::flag}; }
constexpr Property whole(std::string_view name) { return {name, Property::Type::whole}; }
constexpr Property number(std::string_view name) { return {name, Property::Type::number}; }
constexpr Property index(std::string_view name, std::string_view list) { return {name, Property::Type::index, list}; }
constexpr Property accessors(std::string_view name) { return {name, Property::Type::indices_by_name, "accessors"}; }
constexpr Property ids(std::string_view name) { return {name, Property::Type::indices_by_name}; }
constexpr Property name() { return text("name").dispensable(); }
constexpr Property extras() { return {"extras", Property::Type::extras}; }
constexpr Property object(std::string_view name, std::span<const Property> members) {
    return {name, Property::Type::object, {}, members};
}

// clang-format off
constexpr Property asset[] = {text("version").required(), text("minVersion")};
constexpr Property buffer[] = {text("uri"), whole("byteLength").required()};
constexpr Property meshopt[] = {
    index("buffer", "buffers").required(), whole("byteOffset"), whole("byteLength").required(),
    whole("byteStride").required(), whole("count").required(), text("mode").required(), text("filter")};
constexpr Property view_extensions[] = {object("EXT_meshopt_compression", meshopt)};
constexpr Property view[] = {
    index("buffer", "buffers").required(), whole("byteOffset"), whole("byteLength").required(), whole("byteStride"),
    object("extensions", view_extensions)};
constexpr Property sparse_indices[] = {
    index("bufferView", "bufferViews").required(), whole("byteOffset"), whole("componentType").required()};
constexpr Property sparse_values[] = {index("bufferView", "bufferViews").required(), whole("byteOffset")};
constexpr Property sparse[] = {
    whole("count").required(), object("indices", sparse_indices).required(),
    object("values", sparse_values).required()};
constexpr Property accessor[] = {
    index("bufferView", "bufferViews"), whole("byteOffset"), whole("componentType").required(), flag("normalized"),
    whole("count").required(), text("type").required(), object("sparse", sparse)};

constexpr Property image[] = {text("uri"), index("bufferView", "bufferViews")};
constexpr Property sampler[] = {whole("magFilter"), whole("wrapS"), whole("wrapT")};
constexpr Property texture[] = {index("sampler", "samplers"), index("source", "images")};
constexpr Property transform[] = {
    number("offset").array(2), number("rotation"), number("scale").array(2), whole("texCoord")};
constexpr Property texture_extensions[] = {object("KHR_texture_transform", transform)};
constexpr Property texture_use[] = {
    index("index", "textures").required(), whole("texCoord"), number("scale").dispensable(),
    number("strength").dispensable(), object("extensions", texture_extensions)};
constexpr Property surface[] = {
    number("baseColorFactor").array(4), object("baseColorTexture", texture_use),
    number("metallicFactor").dispensable(), number("roughnessFactor").dispensable(),
    object("metallicRoughnessTexture", texture_use).dispensable()};
constexpr Property older_surface[] = {
    number("diffuseFactor").array(4), object("diffuseTexture", texture_use), number("glossinessFactor").dispensable()};
constexpr Property strength[] = {number("emissiveStrength")};
constexpr Property material_extensions[] = {
    object("KHR_materials_unlit", {}), object("KHR_materials_pbrSpecularGlossiness", older_surface),
    object("KHR_materials_emissive_strength", strength).dispensable()};
constexpr Property material[] = {
    object("pbrMetallicRoughness", surface), object("normalTexture", texture_use).dispensable(),
    object("occlusionTexture", texture_use).dispensable(), object("emissiveTexture", texture_use).dispensable(),
    number("emissiveFactor").array(3).dispensable(), text("alphaMode"), number("alphaCutoff"), flag("doubleSided"),
    name(), object("extensions", material_extensions)};

constexpr Property draco[] = {index("bufferView", "bufferViews").required(), ids("attributes").required()};
constexpr Property primitive_extensions[] = {object("KHR_draco_mesh_compression", draco)};
constexpr Property primitive[] = {
    accessors("attributes").required(), index("indices", "accessors"), index("material", "materials"), whole("mode"),
    accessors("targets").array(), object("extensions", primitive_extensions)};
constexpr Property mesh[] = {
    name(), object("primitives", primitive).array().required(), number("weights").array(), extras()};
constexpr Property skin[] = {index("inverseBindMatrices", "accessors"), index("joints", "nodes").array().required()};

constexpr Property lens[] = {number("yfov"), number("ymag"), number("znear"), number("zfar")};
constexpr Property camera[] = {
    text("type").required(), object("perspective", lens), object("orthographic", lens), extras()};
constexpr Property spot[] = {number("innerConeAngle"), number("outerConeAngle")};
constexpr Property light[] = {
    text("type").required(), number("color").array(3), number("intensity"), number("range"), object("spot", spot),
    extras()};
constexpr Property lights[] = {object("lights", light).array()};
constexpr Property root_extensions[] = {object("KHR_lights_punctual", lights)};
constexpr Property light_use[] = {whole("light")};
constexpr Property instancing[] = {accessors("attributes")};
constexpr Property node_extensions[] = {
    object("KHR_lights_punctual", light_use).dispensable(), object("EXT_mesh_gpu_instancing", instancing)};
constexpr Property node[] = {
    name(), index("children", "nodes").array(), index("mesh", "meshes"), index("skin", "skins"),
    index("camera", "cameras").dispensable(), number("matrix").array(16), number("translation").array(3),
    number("rotation").array(4), number("scale").array(3), number("weights").array(), extras(),
    object("extensions", node_extensions)};
constexpr Property scene[] = {index("nodes", "nodes").array()};

constexpr Property target[] = {index("node", "nodes"), text("path").required()};
constexpr Property channel[] = {whole("sampler").required(), object("target", target).required()};
constexpr Property curve[] = {
    index("input", "accessors").required(), index("output", "accessors").required(), text("interpolation")};
constexpr Property animation[] = {
    name(), object("channels", channel).array().required(), object("samplers", curve).array().required(),
    extras()};

constexpr Property heading[] = {object("asset", asset).required(), text("extensionsRequired").array()};
constexpr Property root[] = {
    object("asset", asset), object("buffers", buffer).array(), object("bufferViews", view).array(),
    object("accessors", accessor).array(), object("images", image).array(), object("samplers", sampler).array(),
    object("textures", texture).array(), object("materials", material).array(), object("meshes", mesh).array(),
    object("nodes", node).array(), object("skins", skin).array(), object("scenes", scene).array(),
    index("scene", "scenes"), object("animations", animation).array(), object("cameras", camera).array().dispensable(),
    text("extensionsUsed").array().dispensable(), object("extensions", root_extensions).dispensable()};
// clang-format on

}  // namespace gltf

/// Checks JSON against the schema, and copies the properties that the schema names.
class SchemaChecker {
public:
    SchemaChecker(const Json& root, Budget& memory, FunctionRef<void(std::string_view)> note)
        : root_(root), memory_(memory), note_(note) {}

    Json members(const Json& source, std::span<const Property> properties, const std::string& place) const {
        if (!source.is_object()) refuse_type(source, place.empty() ? "the document" : place, "an object");
        memory_.spend(properties.data() == gltf::material ? bytes_per_material : bytes_per_object);
        Json kept = Json::object();
        for (const Property& property : properties) {
            const std::string name(property.name);
            const std::string inner = concat({place, place.empty() ? "" : ".", name});
            if (const auto found = source.find(name); found != source.end() && counts(*found, property)) {
                Result<Json> read = unless_refused({}, [&] {
                    return property.is_array ? items(*found, property, inner) : value(*found, property, inner);
                });
                if (read) {
                    kept[name] = *std::move(read);
                } else if (property.is_dispensable) {
                    note_(concat({inner, " is left out: ", read.error().message}));
                } else {
                    refuse({read.error().message});
                }
            } else if (property.is_required) {
                refuse({inner, " is missing"});
            }
        }
        return kept;
    }

private:
    /// Exporters write null, and a texture of -1, for what is not there. Only extras that have names mean anything.
    static bool counts(const Json& source, const Property& property) {
        if (property.type == Property::Type::extras) return source.is_object() && !source.empty();
        const bool is_texture = property.members.data() == gltf::texture_use && source.contains("index");
        return !source.is_null() && !(is_texture && source.at("index") == -1);
    }

    [[noreturn]] static void refuse_type(const Json& source, std::string_view place, std::string_view expected) {
        const std::string found = source.is_array()    ? concat({"a list of ", source.size()})
                                  : source.is_object() ? "an object"
                                  : source.is_string() ? "text"
                                                       : source.dump();
        refuse({place, " must be ", expected, ", not ", found});
    }

    Json items(const Json& source, const Property& property, const std::string& place) const {
        if (!source.is_array() || (property.length != 0 && source.size() != property.length))
            refuse_type(source, place, property.length == 0 ? "a list" : concat({"a list of ", property.length}));
        Json kept = Json::array();
        for (const Json& item : source) kept.push_back(value(item, property, concat({place, "[", kept.size(), "]"})));
        return kept;
    }

    Json value(const Json& source, const Property& property, const std::string& place) const {
        switch (property.type) {
            case Property::Type::text:
                if (!source.is_string()) refuse_type(source, place, "text");
                break;
            case Property::Type::flag:
                if (!source.is_boolean()) refuse_type(source, place, "true or false");
                break;
            case Property::Type::number:
                if (!source.is_number() || std::abs(source.get<double>()) > 3.4e38)
                    refuse_type(source, place, "a number from -3.4e38 to 3.4e38");
                return source.get<double>();
                // Blender has written a texCoord of -1 for the first set.
            case Property::Type::whole: return property.name == "texCoord" && source == -1 ? 0 : whole(source, place);
            case Property::Type::index: return index(source, property.list, place);
            case Property::Type::indices_by_name: return indices_by_name(source, property.list, place);
            case Property::Type::object: return members(source, property.members, place);
            case Property::Type::extras: break;
        }
        return source;
    }

    /// Reads a non-negative integer, which the specification lets be written as 100.0 or 1e2.
    static unsigned whole(const Json& source, const std::string& place) {
        const double number = source.is_number() ? source.get<double>() : -1;
        if (number < 0 || number > INT32_MAX || number != std::floor(number))
            refuse_type(source, place, "a whole number from 0 to 2147483647");
        return static_cast<unsigned>(number);
    }

    unsigned index(const Json& source, std::string_view list, const std::string& place) const {
        const unsigned number = whole(source, place);
        if (list.empty()) return number;
        const auto found = root_.find(list);
        const std::size_t count = found != root_.end() && found->is_array() ? found->size() : 0;
        if (number >= count) refuse({place, " is ", number, ", but the list '", list, "' has ", count, " items"});
        return number;
    }

    Json indices_by_name(const Json& source, std::string_view list, const std::string& place) const {
        if (!source.is_object()) refuse_type(source, place, "an object");
        Json kept = Json::object();
        for (const auto& item : source.items())
            kept[item.key()] = index(item.value(), list, concat({place, ".", item.key().substr(0, 100)}));
        return kept;
    }

    const Json& root_;
    Budget& memory_;
    FunctionRef<void(std::string_view)> note_;
};

/// Refuses JSON that is too large or too deep, before the parser takes memory for it.
void limit_size(std::string_view text, Budget& memory) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') in_string = !in_string;
        if (in_string && letter == '\\') ++at;
        if (in_string) continue;
        if (letter == ',' || letter == '[' || letter == '{') memory.spend(bytes_per_value);
        if (letter == ']' || letter == '}') --depth;
        if ((letter == '[' || letter == '{') && ++depth > max_json_depth)
            refuse({"its JSON is nested more than ", max_json_depth, " deep"});
    }
}

Json parse_json(std::string_view text, Budget& memory) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) refuse({"it is in UTF-16; save it as UTF-8"});
    limit_size(text, memory);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        // The parser's message quotes what it has read, which may be half a character, or part of an image.
        std::string reason(message.substr(message.find("] ") + 2, 200));
        std::ranges::replace_if(reason, [](unsigned char byte) { return byte > '~'; }, '?');
        refuse({"it is no glTF, since its JSON is broken: ", reason});
    }
}

void check_heading(const Json& heading) {
    const Json& asset = heading.at("asset");
    const std::string version = asset.at("version");
    const std::string least = asset.value("minVersion", "2.0");
    if (!version.starts_with("2.") || least != "2.0")
        refuse({"it needs glTF ", (least != "2.0" ? least : version).substr(0, 20), ", and Shoal reads 2.0"});
    for (const Json& item : heading.value("extensionsRequired", Json::array())) {
        const std::string name = item;
        if (is_read_extension(name) || std::ranges::count(refining_extensions, name) > 0) continue;
        refuse({"it needs the extension ", name.substr(0, 100), ", which Shoal does not read. Export it without that"});
    }
}

}  // namespace

bool is_read_extension(std::string_view name) { return std::ranges::count(read_extensions, name) > 0; }

Json parse_validated_gltf(std::string_view text, std::uint64_t max_bytes, FunctionRef<void(std::string_view)> note) {
    Budget memory(max_bytes, "bytes of JSON in memory");
    const Json source = parse_json(text, memory);
    const SchemaChecker checker(source, memory, note);
    // The version and the required extensions are checked first, since either may change the rest of the schema.
    check_heading(checker.members(source, gltf::heading, ""));
    return checker.members(source, gltf::root, "");
}

}  // namespace shoal::detail
