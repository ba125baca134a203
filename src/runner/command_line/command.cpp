#include <shoal/app/settings.hpp>
#include <shoal/core/suggest.hpp>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "runner/command_line/command_state.hpp"

namespace shoal::cli {
namespace {

/// Runs `declare`, and turns CLI11's refusal of a name, which is the programmer's mistake, into a failed check.
void declare_name(const std::string& name, FunctionRef<void()> declare) {
    try {
        declare();
    } catch (const CLI::ConstructionError& error) {
        SHOAL_REQUIRE(false, "cannot add '", name, "' to the command line: ", error.what());
    }
}

/// Like `declare_name`, for a flag. CLI11 would take one without its dashes for a positional argument.
void declare_flag(const std::string& flag, FunctionRef<void()> declare) {
    SHOAL_REQUIRE(flag.starts_with('-'), "cannot add '", flag, "' to the command line: a flag starts with '--'");
    declare_name(flag, declare);
}

/// Reads through a setting, so that a flag accepts the same numbers and gives the same errors.
template <class Number>
Command::Reader number_reader(const std::string& flag, Number& value, Number min, Number max) {
    return [flag, &value, min, max](const std::string& text) {
        Settings settings;
        settings.add(flag, value, min, max, "");
        return settings.set(flag, text);
    };
}

template <class Text>
Command::Reader text_reader(Text& variable) {
    return [&variable](const std::string& text) {
        variable = text;
        return Status();
    };
}

Error refuse_leftover(const CLI::App& parser, const std::string& word) {
    if (!word.starts_with('-')) {
        const bool is_assignment = word.find('=') != std::string::npos;
        return {fmt::format("unexpected '{:.100}'{}", word, is_assignment ? "; each setting needs its own --set" : "")};
    }
    std::vector<std::string> flags;
    for (const CLI::Option* option : parser.get_options()) {
        for (const std::string& flag : option->get_lnames()) flags.push_back("--" + flag);
    }
    const std::vector<std::string_view> known(flags.begin(), flags.end());
    return unknown_name("flag", word.substr(0, word.find('=')), known);
}

}  // namespace

Command::State::State(const std::string& program, const std::string& description, const std::string& version)
    : parser(std::make_shared<CLI::App>(description, program)) {
    parser->allow_extras();
    parser->set_version_flag("--version", [&version] { return version; }, "Print the version, and how it was built");
    parser->require_subcommand(0, 1);
}

Command::State::State(State& root, const std::string& name, const std::string& description) {
    declare_name(name, [&] { parser = {root.parser, root.parser->add_subcommand(name, description)}; });
}

Result<std::string> Command::State::split(int argc, const char* const* argv) const {
    try {
        parser->parse(argc, argv);
    } catch (const CLI::CallForVersion& version) {
        return std::string(version.what()) + "\n";
    } catch (const CLI::CallForHelp&) {
        return parser->help();
    } catch (const CLI::ParseError& error) {
        return Error{error.what()};
    }
    return std::string();
}

std::string Command::State::name() const { return parser->get_name(); }

bool Command::State::has_flag(const std::string& word) const {
    return word.starts_with("--") && parser->get_option_no_throw(word);
}

bool Command::State::was_chosen() const { return parser->parsed(); }

std::optional<std::string> Command::State::first_given() const {
    if (parser->parse_order().empty()) return std::nullopt;
    const CLI::Option& option = *parser->parse_order().front();
    return option.nonpositional() ? option.get_name() : option.results().front();
}

std::optional<std::string> Command::State::leftover() const {
    const std::vector<std::string> words = parser->remaining();
    return words.empty() ? std::nullopt : std::optional(words.front());
}

Status Command::State::read_options() const {
    if (const std::optional<std::string> word = leftover()) return refuse_leftover(*parser, *word);
    for (const Option& option : options) {
        for (const std::string& text : option.texts) {
            if (text.starts_with("--")) return Error{fmt::format("{} needs a value before {:.100}", option.flag, text)};
            if (!option.repeats && &text != &option.texts.back()) continue;
            if (Status read = option.read(text); !read) return read;
        }
    }
    return {};
}

Command::Command(std::unique_ptr<State> state) : state_(std::move(state)) {}
Command::~Command() = default;

void Command::add_argument(const std::string& name, std::string& value, const std::string& help) {
    declare_name(name, [&] { state_->parser->add_option(name, value, help)->type_name(""); });
}

void Command::add_flag(const std::string& flag, bool& value, const std::string& help) {
    declare_flag(flag, [&] { state_->parser->add_flag(flag, value, help); });
}

void Command::add_option(const std::string& flag, const std::string& kind, const std::string& help, Reader read,
                         bool repeats) {
    std::vector<std::string>& texts = state_->options.emplace_back(State::Option{flag, std::move(read), repeats}).texts;
    declare_flag(flag, [&] {
        state_->parser->add_option(flag, texts, help)
            ->type_name(kind)
            ->allow_extra_args(false)
            ->expected(1)
            ->take_all();
    });
}

void Command::add_text(const std::string& flag, const std::string& kind, std::string& value, const std::string& help) {
    add_option(flag, kind, help, text_reader(value));
}

void Command::add_number(const std::string& flag, int& value, int min, int max, const std::string& help) {
    add_option(flag, "N", help, number_reader(flag, value, min, max));
}

void Command::add_number(const std::string& flag, float& value, float min, float max, const std::string& help) {
    add_option(flag, "X", help, number_reader(flag, value, min, max));
}

void Command::add_file(const std::string& flag, const std::string& kind, std::optional<std::string>& path,
                       const std::string& help) {
    add_option(flag, kind, help, text_reader(path));
    state_->files.push_back({flag, &path});
}

void Command::set_help(const std::string& name, const std::string& help) {
    CLI::Option* const option = state_->parser->get_option_no_throw(name);
    SHOAL_REQUIRE(option, "the command '", state_->name(), "' has no flag or argument '", name, "'");
    option->description(help);
}

void Command::set_footer(const std::string& text) { state_->parser->footer(text); }

void Command::set_action(Action action) {
    SHOAL_REQUIRE(action, "the command '", state_->name(), "' needs an action");
    state_->action = std::move(action);
}

RunOptions& Command::run_options() {
    std::optional<RunOptions>& options = state_->run_options;
    if (!options) detail::fail({"the command '", state_->name(), "' has no standard flags; use add_run_command"});
    return *options;
}

}  // namespace shoal::cli
