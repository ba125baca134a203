#pragma once

#include <shoal/core/result.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace CLI {
class App;
}

namespace shoal::detail::runner {

/// The words that a program or one of its commands takes. CLI11 splits them, in one source, as it is slow to compile.
/// Values stay text until a reader has them, so that every refusal can state the range.
class Words {
public:
    using Reader = std::function<Status(const std::string& text)>;

    Words(const std::string& program, const std::string& purpose, const std::string& version);
    Words(const Words&) = delete;
    Words& operator=(const Words&) = delete;
    ~Words();

    Words& add_command(const std::string& name, const std::string& purpose);
    /// The one word that needs no flag.
    void add_subject(const std::string& name, std::string& value, const std::string& help);
    void add_flag(const std::string& flag, bool& value, const std::string& help);
    /// `read` gets the last that is given, or with `repeats`, each.
    void add_value(const std::string& flag, const std::string& kind, const std::string& help, Reader read,
                   bool repeats = false);
    void set_footer(const std::string& text);

    /// For the program's own. Returns the answer to --help or --version, or nothing.
    Result<std::string> split(int argc, const char* const* argv);

    // These are for afterwards.

    std::string name() const;
    bool was_given() const;
    bool has_flag(const std::string& word) const;
    /// The first word that it could not place.
    std::optional<std::string> leftover() const;
    /// Calls the readers. A leftover is an error, which names the nearest flag or command.
    Status read() const;

private:
    struct Value {
        std::string flag;
        Reader read;
        bool repeats;
        std::vector<std::string> texts = {};
    };

    explicit Words(CLI::App& command);

    Error refuse(const std::string& word) const;

    std::unique_ptr<CLI::App> root_;
    CLI::App& app_;
    std::vector<std::unique_ptr<Words>> commands_;
    std::vector<std::unique_ptr<Value>> values_;
};

/// A reader that takes any text.
template <class Text>
Words::Reader keep_in(Text& variable) {
    return [&variable](const std::string& text) {
        variable = text;
        return Status();
    };
}

/// Reads a number within a range, as a setting would.
Status read_number(const std::string& flag, const std::string& text, int& value, int min, int max);
Status read_number(const std::string& flag, const std::string& text, float& value, float min, float max);

}  // namespace shoal::detail::runner
