#include <shoal/container/detail/bytes.hpp>

#include <bit>
#include <cmath>

#include "assets/model_formats.hpp"

namespace shoal::detail {
namespace {

/// Visits every field of a model, in the order of the file. Writing and reading share it, so that they cannot disagree.
template <class Archive, class SomeModel>
void serialize(Archive& archive, SomeModel& model) {
    archive.list(model.mesh.vertices, [&](auto& vertex) {
        archive.floats(vertex.position, vertex.normal, vertex.color, vertex.alpha, vertex.uv);
    });
    archive.list(model.mesh.indices, [&](auto& index) { archive.number(index, UINT32_MAX); });
    archive.list(model.textures, [&](auto& texture) {
        archive.number(texture.width, Texture::max_side);
        archive.number(texture.height, Texture::max_side);
        archive.bytes(texture.pixels);
    });
    archive.list(model.parts, [&](auto& part) {
        archive.number(part.first_index, UINT32_MAX);
        archive.number(part.index_count, UINT32_MAX);
        archive.bytes(part.material.name);
        archive.floats(part.material.color, part.material.cutoff);
        archive.optional(part.material.texture);
        archive.number(part.material.wrap_u, Material::Wrap::clamp);
        archive.number(part.material.wrap_v, Material::Wrap::clamp);
        archive.number(part.material.smooth, true);
        archive.number(part.material.alpha, Material::Alpha::blend);
        archive.number(part.material.two_sided, true);
        archive.number(part.material.lit, true);
    });
    archive.list(model.clips, [&](auto& clip) {
        archive.bytes(clip.name);
        archive.floats(clip.start, clip.bounds.low, clip.bounds.high, clip.error);
        archive.list(clip.times, [&](auto& time) { archive.floats(time); });
    });
    archive.list(model.notes, [&](auto& note) { archive.bytes(note); });
    archive.list(model.frames.positions, [&](auto& texel) { archive.fixed(texel.x, texel.y, texel.z); });
    archive.list(model.frames.normals, [&](auto& texel) { archive.fixed(texel.x, texel.y, texel.z); });
}

template <class T, class F>
void each_float(T& value, const F& visit) {
    if constexpr (std::is_floating_point_v<T>) {
        visit(value);
    } else {
        for (int i = 0; i < value.length(); ++i) visit(value[i]);
    }
}

void require_finite(float value) {
    if (!std::isfinite(value)) ByteReader::malformed("a number is NaN or infinite");
}

struct ModelWriter {
    ByteWriter out;

    void list(const auto& items, const auto& visit) {
        out.number(items.size());
        for (const auto& item : items) visit(item);
    }
    void number(auto value, auto /*most*/) { out.number(static_cast<std::uint64_t>(value)); }
    void optional(std::optional<std::uint32_t> index) { out.number(index ? *index + std::uint64_t{1} : 0); }
    void bytes(const auto& all) { out.text({reinterpret_cast<const char*>(all.data()), all.size()}); }
    void fixed(auto... values) { (out.fixed(static_cast<std::uint64_t>(values), sizeof values), ...); }
    void floats(const auto&... values) {
        const auto write = [&](float value) {
            require_finite(value);
            fixed(std::bit_cast<std::uint32_t>(value));
        };
        (each_float(values, write), ...);
    }
};

struct ModelReader {
    ByteReader in;
    Budget memory;

    template <class T>
    void list(std::vector<T>& items, const auto& visit) {
        const std::size_t count = in.count();
        memory.spend(count, sizeof(T));
        items.resize(count);
        for (T& item : items) visit(item);
    }
    template <class T>
    void number(T& value, auto most) {
        value = static_cast<T>(in.number(static_cast<std::uint64_t>(most)));
    }
    void optional(std::optional<std::uint32_t>& index) {
        if (const std::uint64_t stored = in.number(UINT32_MAX); stored > 0) index = stored - 1;
    }
    void bytes(auto& all) {
        const std::string_view text = in.text();
        memory.spend(text.size());
        all.assign(text.begin(), text.end());
    }
    template <class... Ts>
    void fixed(Ts&... values) {
        ((values = static_cast<Ts>(in.fixed(sizeof values))), ...);
    }
    void floats(auto&... values) {
        const auto read = [&](float& value) {
            require_finite(value = std::bit_cast<float>(static_cast<std::uint32_t>(in.fixed(4))));
        };
        (each_float(values, read), ...);
    }
};

void require_valid(const Model& model) {
    if (const Status valid = model.validate(); !valid) ByteReader::malformed(valid.error().message);
}

}  // namespace

std::string encode_model(const Model& model) {
    require_valid(model);
    ModelWriter writer;
    serialize(writer, model);
    return std::move(writer.out.bytes);
}

Model decode_model(std::string_view contents, std::uint64_t max_bytes) {
    ModelReader reader{ByteReader(contents), Budget(max_bytes, "bytes in memory")};
    Model model;
    serialize(reader, model);
    reader.in.finish();
    require_valid(model);
    return model;
}

}  // namespace shoal::detail
