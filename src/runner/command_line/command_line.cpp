#include <shoal/runner/command_line.hpp>

#include <shoal/core/detail/glue.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/core/version.hpp>
#include <shoal/scene/sync_test.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "runner/command_line/command_state.hpp"
#include "runner/command_line/run_flags.hpp"
#include "runner/samples.hpp"

namespace shoal::cli {

CommandLine::CommandLine(Program program)
    : program_(std::move(program)),
      version_(fmt::format("{} {}\nShoal {}, {}", program_.name, program_.version, engine_version, describe_build())) {
    commands_.emplace_back(
        new Command(std::make_unique<Command::State>(program_.name, program_.description, version_)));
    if (program_.main_game) {
        run_ = &root();
        add_run_flags(root(), {});
    } else {
        run_ = &add_run_command("run", "Run a sample or a scene");
        root().set_action(
            [this] { return Exit::usage({"no command. Try: " + detail::runner::example_run(program_)}); });
    }
    // No other command has this flag, since a server or a client must not take ticks back by itself.
    run_->add_number("--sync-test", run_->run_options().sync_test, 1, SyncTest::max_ticks_back,
                     "After each tick, go back N ticks, run them again, and stop where they differ");

    detail::Glue::attach_all(*this);
    for (const Game* game : program_.games()) {
        if (game->commands) game->commands(*this);
    }
    if (program_.commands) program_.commands(*this);
}

Command* CommandLine::find(std::string_view name) {
    const auto found = std::find_if(commands_.begin() + 1, commands_.end(),
                                    [&](const auto& command) { return command->state_->name() == name; });
    return found == commands_.end() ? nullptr : found->get();
}

Command& CommandLine::add_command(const std::string& name, const std::string& description, Command::Action action) {
    Command& command =
        *commands_.emplace_back(new Command(std::make_unique<Command::State>(*root().state_, name, description)));
    command.set_action(std::move(action));
    return command;
}

Command& CommandLine::add_run_command(const std::string& name, const std::string& description,
                                      const std::vector<std::string_view>& omitted) {
    Command& command =
        *commands_.emplace_back(new Command(std::make_unique<Command::State>(*root().state_, name, description)));
    add_run_flags(command, omitted);
    return command;
}

void CommandLine::add_run_flags(Command& command, const std::vector<std::string_view>& omitted) {
    RunOptions& options = command.state_->run_options.emplace();
    detail::runner::add_standard_flags(command, program_, omitted);
    command.set_action([this, &options] { return std::make_unique<Run>(program_, options); });
}

/// Explains an argument that is in the wrong place, or that is a misspelled subcommand.
Status CommandLine::check_placement(const Command& chosen) const {
    const Command::State& top = *commands_.front()->state_;
    const Command::State& command = *chosen.state_;
    const Command::State& play = *run_->state_;
    std::vector<std::string> names;
    for (std::size_t i = 1; i < commands_.size(); ++i) names.push_back(commands_[i]->state_->name());
    const std::vector<std::string_view> subcommands(names.begin(), names.end());

    if (!top.run_options) {
        const std::string stray = top.leftover().value_or("");
        if (detail::runner::find_sample(program_, stray))
            return Error{fmt::format("to run a sample, write: {} run {}", program_.name, stray)};
        if (play.has_flag(stray))
            return Error{
                fmt::format("{0} goes after the sample: {1} {0}", stray, detail::runner::example_run(program_))};
        if (top.leftover() && !stray.starts_with('-'))
            return unknown_name("command", stray.substr(0, stray.find('=')), subcommands);
    } else if (&command == &top) {
        const std::string& scene = top.run_options->scene;
        // After an unknown flag, the "scene" may be that flag's value.
        const bool has_unknown_flag = top.leftover().value_or("").starts_with('-');
        if (!names.empty() && !has_unknown_flag && !scene.empty() && !detail::runner::looks_like_file(scene))
            return unknown_name("command", scene, subcommands);
    } else if (const std::optional<std::string> early = top.first_given()) {
        // The root's flags are those of the main game's own run, so a subcommand would silently ignore them.
        return Error{
            fmt::format("{0:.100} goes after the command: {1} {2} {0:.100}", *early, program_.name, command.name())};
    }
    if (const std::string word = command.leftover().value_or(""); command.run_options && play.has_flag(word))
        return Error{fmt::format("{} {} does not take {}", program_.name, command.name(), word)};
    return {};
}

Outcome CommandLine::execute(int argc, const char* const* argv) {
    const Result<std::string> answer = root().state_->split(argc, argv);
    if (!answer) return Exit::usage(answer.error());
    if (!answer->empty()) {
        std::fputs(answer->c_str(), stdout);
        return Exit();
    }

    const auto subcommand = std::find_if(commands_.begin() + 1, commands_.end(),
                                         [](const auto& command) { return command->state_->was_chosen(); });
    const Command& chosen = subcommand == commands_.end() ? root() : **subcommand;
    const Command::State& command = *chosen.state_;
    Status valid = check_placement(chosen);
    if (valid && &chosen != &root()) valid = root().state_->read_options();
    if (valid) valid = command.read_options();
    if (!valid) return Exit::usage(valid.error());

    std::vector<detail::runner::FileUse> files;
    for (const auto& [flag, path] : command.files) {
        if (const std::optional<std::string>& given = *path) files.push_back({flag, *given});
    }
    valid = detail::runner::check_combination(command.run_options.value_or(RunOptions()), std::move(files));
    return valid ? command.action() : Exit::usage(valid.error());
}

std::string describe_build() {
#ifdef __clang__
    const std::string compiler = fmt::format("clang {}.{}", __clang_major__, __clang_minor__);
#else
    const std::string compiler = fmt::format("g++ {}.{}", __GNUC__, __GNUC_MINOR__);
#endif
    std::string text = fmt::format("built by {}, {} graphics, checks {}\nSIMD here:", compiler,
                                   SHOAL_GRAPHICS ? "with" : "without", checks_enabled ? "on" : "off");
    for (const SimdTarget target : SimdTarget::available()) text.append(" ").append(target.name());
    return text;
}

}  // namespace shoal::cli
