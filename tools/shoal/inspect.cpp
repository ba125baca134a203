#include "inspect.hpp"

#include <shoal/assets.hpp>
#include <shoal/container.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/hexworld/file.hpp>
#include <shoal/scene/describe.hpp>
#include <shoal/scene/scene.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "plugins.hpp"
#include "runner/stage.hpp"
#include "runner/summary.hpp"

namespace tool {
namespace {

using shoal::Error;
using shoal::FileFact;
using shoal::Result;
using Facts = std::vector<FileFact>;

constexpr std::string_view png_magic = "\x89PNG\r\n\x1a\n";

Result<Facts> describe_png(std::string_view bytes) {
    if (bytes.size() < 45 || bytes.substr(12, 4) != "IHDR" || bytes.substr(bytes.size() - 8, 4) != "IEND")
        return Error{"it is a PNG that is cut short"};
    const auto big_endian = [&](std::size_t at) {
        std::uint64_t value = 0;
        for (const char byte : bytes.substr(at, 4)) value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    };
    return Facts{{"", "kind", "screenshot"},
                 {"", "bytes", bytes.size()},
                 {"", "width", big_endian(16)},
                 {"", "height", big_endian(20)}};
}

/// Counts what a dump or a trace lists, and keeps none of it.
class JsonCensus {
public:
    using Json = nlohmann::json;

    Result<Facts> describe(std::string_view text) {
        const auto hear = [this](int depth, Json::parse_event_t event, const Json& parsed) {
            return note(depth, event, parsed);
        };
        Json top;
        try {
            top = Json::parse(text, hear);
        } catch (const Json::exception& error) {
            return Error{fmt::format("it is broken JSON: {:.200}", error.what())};
        } catch (const Error& error) {
            return error;
        }

        const bool is_summary = top.contains("state_hash");
        const char* const kind = is_summary                    ? "summary"
                                 : top.contains("traceEvents") ? "trace"
                                 : top.contains("entities")    ? "dump"
                                                               : nullptr;
        if (!kind) return Error{"it is JSON, but no dump, trace or summary"};
        Facts facts{{"", "kind", kind}, {"", "bytes", text.size()}};
        if (is_summary) {
            for (const auto& item : top.items()) {
                if (item.value().is_number_unsigned())
                    facts.push_back({"", item.key(), item.value().get<std::uint64_t>()});
                if (item.value().is_string()) facts.push_back({"", item.key(), item.value().get<std::string>()});
            }
            return facts;
        }
        const bool is_trace = top.contains("traceEvents");
        facts.push_back({"", is_trace ? "spans" : "entities", items_});
        for (const auto& [name, count] : by_name_)
            facts.push_back({is_trace ? "spans_by_name" : "components", name, count});
        return facts;
    }

private:
    bool note(int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > 1000) throw Error{"it is JSON that is nested more than 1000 deep"};
        if (depth != 2 || event != Json::parse_event_t::object_end) return true;
        if (const auto components = parsed.find("components"); components != parsed.end()) {
            ++items_;
            for (const auto& component : components->items()) ++by_name_[component.key()];
        } else if (parsed.contains("dur") && parsed.contains("name")) {
            ++items_;
            ++by_name_[parsed.value("name", "")];
        }
        return false;
    }

    std::uint64_t items_ = 0;
    std::map<std::string, std::uint64_t> by_name_;
};

/// It builds the scene, so any error that running it would give comes here too.
Result<Facts> describe_scene(const std::string& path) {
    const Result<shoal::Scene> scene = shoal::Scene::read(path);
    if (!scene) return scene.error();
    Stage stage(shoal_program(), {});
    if (const shoal::Status built = stage.add_plugins(*scene); !built) return built.error();
    if (const shoal::Status added = scene->add_to(stage.app); !added) return added.error();

    const shoal::World& world = stage.app.world();
    Facts facts{{"", "kind", "scene"},
                {"", "seed", world.singleton<shoal::Seed>().value},
                {"", "entities", world.entity_count()}};
    std::map<std::string_view, std::uint64_t> holders;
    world.each_entity([&](shoal::Entity entity) {
        world.each_component(entity, [&](const shoal::TypeInfo& type, const void* /*value*/) { ++holders[type.name]; });
    });
    for (const auto& [name, count] : holders) facts.push_back({"components", std::string(name), count});
    for (const shoal::Assignment& setting : stage.app.settings().values())
        facts.push_back({"settings", setting.name, setting.value});
    return facts;
}

/// After what is known of its file.
Result<Facts> describe_model(const std::string& path, Facts facts) {
    const Result<shoal::Model> model = shoal::load_model(path, {.max_bytes = shoal::default_max_file_bytes});
    if (!model) return model.error();
    const float size = model->mesh.bounds().size();
    const auto percent = [&](float error) { return size > 0 ? 100.0 * error / size : 0.0; };
    std::uint64_t frames = 0;
    float error = 0;
    for (const shoal::Clip& clip : model->clips) {
        frames += clip.times.size();
        error = std::max(error, clip.error);
    }
    facts.insert(facts.end(), {{"", "vertices", model->mesh.vertices.size()},
                               {"", "triangles", model->mesh.indices.size() / 3},
                               {"", "materials", model->parts.size()},
                               {"", "textures", model->textures.size()},
                               {"", "longest_side", double{size}},
                               {"", "clips", model->clips.size()},
                               {"", "frames", frames},
                               {"", "largest_error", double{error}},
                               {"", "largest_error_percent", percent(error)}});
    for (const shoal::Clip& clip : model->clips) facts.push_back({"clip_seconds", clip.name, double{clip.duration()}});
    for (const shoal::Clip& clip : model->clips) facts.push_back({"clip_frames", clip.name, clip.times.size()});
    for (const shoal::Clip& clip : model->clips)
        facts.push_back({"clip_error_percent", clip.name, percent(clip.error)});
    return facts;
}

Result<Facts> describe_own_format(const std::string& path) {
    Result<Facts> facts = shoal::describe_file(path);
    const bool is_model = facts && std::get<std::string>(facts->front().value) == "baked model";
    return is_model ? describe_model(path, *facts) : facts;
}

Result<Facts> describe_block_world(const std::string& path) {
    const Result<shoal::WorldFileInfo> world = shoal::check_world_file(path);
    if (!world) return world.error();
    const auto whole = [](int number) { return static_cast<std::uint64_t>(number); };
    return Facts{{"", "kind", "block world"},
                 {"", "version", whole(world->format_version)},
                 {"", "seed", world->seed},
                 {"", "chunks_x", whole(world->grid.chunks.x)},
                 {"", "chunks_z", whole(world->grid.chunks.y)},
                 {"", "generator", world->generator},
                 {"", "generator_version", whole(world->generator_version)},
                 {"", "stored_chunks", world->chunks},
                 {"", "damaged_chunks", world->damaged},
                 {"", "chunks_set_aside", world->set_aside}};
}

Result<Facts> describe(const std::string& path) {
    if (ending_of(path) == ".gltf" || ending_of(path) == ".glb") return describe_model(path, {{"", "kind", "glTF"}});
    if (ending_of(path) == ".toml") return describe_scene(path);
    bool is_own_format = false;
    bool is_database = false;
    const Result<std::string> bytes =
        shoal::read_file(path, shoal::default_max_file_bytes, [&](std::string_view start) {
            const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
            is_own_format = shoal::container::is_shoal_file(start);
            is_database = start.starts_with("SQLite format 3");
            if (start.starts_with(png_magic) || (first != std::string_view::npos && start[first] == '{'))
                return shoal::Status();
            return shoal::Status(Error{fmt::format("cannot read '{}': it is {}", path,
                                                   start.empty() ? "empty" : "no file that shoal writes")});
        });
    if (is_own_format) return describe_own_format(path);
    if (is_database) return describe_block_world(path);
    if (!bytes) return bytes.error();
    Result<Facts> facts = bytes->starts_with(png_magic) ? describe_png(*bytes) : JsonCensus().describe(*bytes);
    return facts ? facts : Error{fmt::format("cannot read '{}': {}", path, facts.error().message)};
}

std::string text_of(const FileFact& fact, bool json) {
    if (const auto* const text = std::get_if<std::string>(&fact.value))
        return json ? json_string(*text) : printable(*text);
    if (const auto* const real = std::get_if<double>(&fact.value)) return fmt::format("{:.6g}", *real);
    return std::to_string(std::get<std::uint64_t>(fact.value));
}

/// Those with no section come first.
void print_facts(const Facts& facts, bool json) {
    std::string out = json ? "{" : "";
    std::string_view section;
    for (const FileFact& fact : facts) {
        const std::string value = text_of(fact, json);
        const std::string_view previous = std::exchange(section, fact.section);
        if (json) {
            if (&fact != facts.data()) out += previous != section && !previous.empty() ? "}," : ",";
            if (previous != section) out += json_string(section) + ":{";
            out += json_string(fact.name) + ":" + value;
        } else {
            if (previous != section) out += fmt::format("{}\n", section);
            const std::string line =
                fmt::format("{:<27} {}", (section.empty() ? "" : "  ") + printable(fact.name), value);
            out += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
        }
    }
    fmt::print("{}{}", out, !json ? "" : section.empty() ? "}\n" : "}}\n");
}

}  // namespace

Exit inspect(const InspectOptions& options) {
    const Result<Facts> facts = describe(options.path);
    if (!facts) return complain(Exit::failure, facts.error());
    print_facts(*facts, options.json);
    const auto damaged = std::ranges::find(*facts, "damaged_chunks", &FileFact::name);
    if (damaged == facts->end() || !damaged->section.empty() || text_of(*damaged, false) == "0") return Exit::success;
    return complain(Exit::failure, {fmt::format("'{}' is damaged: {} of its chunks cannot be read", options.path,
                                                text_of(*damaged, false))});
}

}  // namespace tool
