#include "runner/words.hpp"

#include <shoal/app/settings.hpp>
#include <shoal/core/suggest.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

namespace shoal::detail::runner {
namespace {

template <class Number>
Status read_within(const std::string& flag, const std::string& text, Number& value, Number min, Number max) {
    Settings settings;
    settings.add(flag, value, min, max, "");
    return settings.set(flag, text);
}

}  // namespace

Words::Words(const std::string& program, const std::string& purpose, const std::string& version)
    : root_(std::make_unique<CLI::App>(purpose, program)), app_(*root_) {
    app_.allow_extras();
    app_.set_version_flag("--version", version, "Print the version, and how it was built");
    app_.require_subcommand(0, 1);
}

Words::Words(CLI::App& command) : app_(command) {}
Words::~Words() = default;

Words& Words::add_command(const std::string& name, const std::string& purpose) {
    std::unique_ptr<Words> command(new Words(*app_.add_subcommand(name, purpose)));
    return *commands_.emplace_back(std::move(command));
}

void Words::add_subject(const std::string& name, std::string& value, const std::string& help) {
    app_.add_option(name, value, help)->type_name("");
}

void Words::add_flag(const std::string& flag, bool& value, const std::string& help) {
    app_.add_flag(flag, value, help);
}

void Words::add_value(const std::string& flag, const std::string& kind, const std::string& help, Reader read,
                      bool repeats) {
    Value& value = *values_.emplace_back(std::make_unique<Value>(Value{flag, std::move(read), repeats}));
    app_.add_option(flag, value.texts, help)->type_name(kind)->allow_extra_args(false)->expected(1)->take_all();
}

void Words::set_footer(const std::string& text) { app_.footer(text); }

Result<std::string> Words::split(int argc, const char* const* argv) {
    try {
        app_.parse(argc, argv);
    } catch (const CLI::CallForVersion& version) {
        return std::string(version.what()) + "\n";
    } catch (const CLI::CallForHelp&) {
        return app_.help();
    } catch (const CLI::ParseError& error) {
        return Error{error.what()};
    }
    return std::string();
}

std::string Words::name() const { return app_.get_name(); }
bool Words::was_given() const { return app_.parsed(); }
bool Words::has_flag(const std::string& word) const { return word.starts_with("--") && app_.get_option_no_throw(word); }

std::optional<std::string> Words::leftover() const {
    const std::vector<std::string> words = app_.remaining();
    return words.empty() ? std::nullopt : std::optional(words.front());
}

Status Words::read() const {
    if (const std::optional<std::string> word = leftover()) return refuse(*word);
    for (const std::unique_ptr<Value>& value : values_) {
        for (const std::string& text : value->texts) {
            if (text.starts_with("--")) return Error{fmt::format("{} needs a value before {:.100}", value->flag, text)};
            if (!value->repeats && &text != &value->texts.back()) continue;
            if (Status read = value->read(text); !read) return read;
        }
    }
    return {};
}

Error Words::refuse(const std::string& word) const {
    std::vector<std::string> names;
    if (word.starts_with('-')) {
        for (const CLI::Option* option : std::as_const(app_).get_options()) {
            for (const std::string& flag : option->get_lnames()) names.push_back("--" + flag);
        }
    } else {
        for (const std::unique_ptr<Words>& command : commands_) names.push_back(command->name());
    }
    if (names.empty()) {
        const bool is_assignment = word.find('=') != std::string::npos;
        return {fmt::format("unexpected '{:.100}'{}", word, is_assignment ? "; each setting needs its own --set" : "")};
    }
    const std::vector<std::string_view> known(names.begin(), names.end());
    return unknown_name(word.starts_with('-') ? "flag" : "command", word.substr(0, word.find('=')), known);
}

Status read_number(const std::string& flag, const std::string& text, int& value, int min, int max) {
    return read_within(flag, text, value, min, max);
}

Status read_number(const std::string& flag, const std::string& text, float& value, float min, float max) {
    return read_within(flag, text, value, min, max);
}

}  // namespace shoal::detail::runner
