#include "assets/gltf/gltf_file.hpp"

#include <shoal/container/detail/bytes.hpp>

#include <algorithm>
#include <charconv>

#include "assets/gltf/compression.hpp"
#include "assets/gltf/schema.hpp"

namespace shoal::detail {
namespace {

struct Chunks {
    std::string_view json;
    std::optional<std::string_view> binary;
};

/// Splits a .glb file into its JSON and binary chunks. tinygltf's own reader can run 8 bytes past the end, and refuses
/// the further chunks that glTF allows.
Chunks split_glb(std::string_view bytes) {
    if (bytes.size() < 20) refuse({"it is cut short: it has only ", bytes.size(), " bytes"});
    ByteReader header(bytes.substr(4));
    if (const std::uint64_t version = header.fixed(4); version != 2)
        refuse({"it is a .glb of version ", version, ", and Shoal reads version 2"});
    const std::uint64_t length = header.fixed(4);
    if (length > bytes.size()) refuse({"it is cut short: ", length - bytes.size(), " bytes are missing from its end"});

    ByteReader in(bytes.substr(0, static_cast<std::size_t>(length)));
    in.take(12);
    const auto chunk = [&] {
        const std::uint64_t size = in.fixed(4);
        const std::string_view type = in.take(4);
        return std::pair(type, in.take(size));
    };
    const auto [first_type, json] = chunk();
    if (first_type != "JSON") ByteReader::malformed("its first chunk is not JSON");
    if (in.done()) return {json};
    const auto [second_type, binary] = chunk();
    return {json, second_type == std::string_view("BIN\0", 4) ? std::optional(binary) : std::nullopt};
}

/// Decodes the percent escapes of a URI. A '+' stays, and so does a '%' that starts no escape.
std::string percent_decoded(std::string_view uri) {
    std::string plain;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const std::string_view digits = uri.substr(at + 1, 2);
        unsigned char byte = 0;
        const bool is_code = uri[at] == '%' && digits.size() == 2 &&
                             std::from_chars(&digits.front(), &digits.back() + 1, byte, 16).ptr == &digits.back() + 1;
        plain += is_code ? static_cast<char>(byte) : uri[at];
        at += is_code ? 2 : 0;
    }
    return plain;
}

/// Decodes a data URI's base64. tinygltf's decoder stops in silence at a wrong letter, and knows only a few media
/// types.
std::string base64_decoded(std::string_view text) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
        const std::size_t digit = digits.find(letter);
        if (digit == std::string_view::npos) refuse({"its data has a letter that is not base64"});
        bits = bits << 6 | static_cast<std::uint32_t>(digit);
        count += 6;
        if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
    }
    return bytes;
}

/// The array of that name in a JSON object. An empty one is added if there is none.
nlohmann::json& list_in(nlohmann::json& object, const char* name) {
    return *object.emplace(name, nlohmann::json::array()).first;
}

/// The part of a document that tinygltf parses, in the form that it needs.
nlohmann::json for_tinygltf(nlohmann::json root) {
    for (const char* name : {"buffers", "images", "materials", "cameras", "extensions"}) root.erase(name);
    for (const char* name : {"nodes", "meshes", "animations", "bufferViews"}) {
        for (nlohmann::json& item : list_in(root, name)) {
            item.erase("extras");
            item.erase("extensions");
        }
    }
    // A channel with no node is for an extension. Older versions of tinygltf drop it, and newer ones keep it.
    for (nlohmann::json& animation : list_in(root, "animations")) {
        std::erase_if(list_in(animation, "channels").get_ref<nlohmann::json::array_t&>(),
                      [](const nlohmann::json& channel) { return !channel.contains("/target/node"_json_pointer); });
    }
    for (nlohmann::json& mesh : list_in(root, "meshes")) {
        for (nlohmann::json& primitive : mesh["primitives"]) {
            nlohmann::json& attributes = primitive["attributes"];
            attributes.erase(GltfFile::indices_attribute);
            if (primitive.contains("indices")) attributes[GltfFile::indices_attribute] = primitive["indices"];
            primitive.erase("indices");
            primitive.erase("extensions");
        }
    }
    return root;
}

}  // namespace

const nlohmann::json& member_of(const nlohmann::json& object, const char* name) {
    static const nlohmann::json none = nlohmann::json::object();
    const auto found = object.find(name);
    return found == object.end() ? none : *found;
}

GltfFile::GltfFile(std::string_view bytes, ExternalFileReader read_external, std::uint64_t max_bytes)
    : read_external_(read_external), size_(max_bytes, "bytes of files") {
    size_.spend(bytes.size());
    if (bytes.empty()) refuse({"it is empty"});
    const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
    binary_chunk_ = chunks.binary;

    root_ = parse_validated_gltf(chunks.json, max_bytes, [&](std::string_view sentence) { note(sentence); });
    for (const auto& [name, sources] : {std::pair("buffers", &buffers_), std::pair("images", &images_)}) {
        for (const nlohmann::json& item : list_in(root_, name)) {
            sources->push_back({concat({name, "[", sources->size(), "]"}),
                                item.contains("uri") ? std::optional(item["uri"].get<std::string>()) : std::nullopt,
                                item.value("byteLength", std::size_t{0}), item.value("bufferView", -1)});
        }
    }
    root_.erase("buffers");
    root_.erase("images");
    for (const nlohmann::json& item : list_in(root_, "extensionsUsed")) {
        const std::string name = item;
        if (!is_read_extension(name)) note("its extension " + name.substr(0, 100) + " is not read");
    }

    const std::string text = for_tinygltf(root_).dump();
    if (text.size() > INT32_MAX) refuse({"its JSON is larger than the limit of ", INT32_MAX, " bytes"});
    std::string error;
    std::string warning;
    if (tinygltf::TinyGLTF().LoadASCIIFromString(&document_, &error, &warning, text.data(),
                                                 static_cast<unsigned>(text.size()), ""))
        return;
    // The last line of tinygltf's error is the cause.
    error.erase(error.find_last_not_of('\n') + 1);
    refuse({error.substr(error.rfind('\n') + 1, 200)});
}

const nlohmann::json& GltfFile::light(std::size_t index) const {
    if (index >= lights().size()) refuse({"its light is ", index, ", but the file has ", lights().size()});
    return lights().at(index);
}

void GltfFile::note(std::string_view sentence) {
    if (notes_.size() < 100 && std::ranges::count(notes_, sentence) == 0) notes_.emplace_back(sentence);
}

std::string GltfFile::Source::name() const {
    return uri && !uri->starts_with("data:") ? concat({place, " ('", uri->substr(0, 200), "')"}) : place;
}

std::string_view GltfFile::fetch(const Source& source) {
    if (!source.uri) refuse({source.place, " has no uri"});
    const std::string_view uri = *source.uri;
    fetched_.push_back(insist(unless_refused({source.place, ": "}, [&] {
        if (uri.starts_with("data:")) {
            const std::size_t mark = uri.find(";base64,");
            if (mark == std::string_view::npos) refuse({"its data is not in base64"});
            return base64_decoded(uri.substr(mark + 8));
        }
        std::string path = percent_decoded(uri);
        std::ranges::replace(path, '\\', '/');
        if (path.starts_with('/') || uri.find(':') < uri.find('/') || path.find('\0') != std::string::npos)
            refuse({"'", uri.substr(0, 200), "' is no path from the model's folder"});
        std::string file = insist(read_external_(path));
        size_.spend(file.size());
        return file;
    })));
    return fetched_.back();
}

std::string_view GltfFile::buffer(int index) {
    Source& source = buffers_[index];
    if (!source.bytes) source.bytes = index == 0 && !source.uri && binary_chunk_ ? *binary_chunk_ : fetch(source);
    if (source.bytes->size() < source.length) {
        refuse({source.name(), " has ", source.bytes->size(), " bytes, but should have ", source.length});
    }
    return source.bytes->substr(0, source.length);
}

std::string_view GltfFile::view(int index) {
    if (const nlohmann::json& packed = extension_of(json("bufferViews", index), "EXT_meshopt_compression");
        !packed.empty()) {
        if (!decompressed_.contains(index)) {
            decompressed_[index] = insist(unless_refused({"bufferViews[", index, "]: "}, [&] {
                return decode_meshopt(packed, buffer(packed.at("buffer")), size_);
            }));
        }
        return decompressed_[index];
    }
    const tinygltf::BufferView& part = document_.bufferViews[index];
    const std::string_view whole = buffer(part.buffer);
    if (part.byteOffset + part.byteLength > whole.size()) {
        refuse({"bufferViews[", index, "] ends at byte ", part.byteOffset + part.byteLength, " of a buffer of ",
                whole.size()});
    }
    return whole.substr(part.byteOffset, part.byteLength);
}

std::string_view GltfFile::image(int index) {
    Source& source = images_[index];
    if (!source.bytes) source.bytes = source.view >= 0 ? view(source.view) : fetch(source);
    return *source.bytes;
}

}  // namespace shoal::detail
