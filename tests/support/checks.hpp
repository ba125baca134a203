#pragma once

#include <shoal/core.hpp>

#include <gtest/gtest.h>

#include <stdexcept>

namespace support {

/// Code is many times slower under a sanitizer, so a loop whose rounds all run the same code may do fewer there.
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

/// What a failed check throws in the tests.
struct CheckFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline testing::AssertionResult mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
    for (const std::string_view phrase : phrases) {
        if (text.find(phrase) == std::string_view::npos) {
            return testing::AssertionFailure() << '"' << text << "\" lacks \"" << phrase << '"';
        }
    }
    return testing::AssertionSuccess();
}

inline testing::AssertionResult fails_check(shoal::FunctionRef<void()> action,
                                            std::initializer_list<std::string_view> phrases) {
    try {
        action();
    } catch (const CheckFailure& failure) {
        return mentions(failure.what(), phrases);
    }
    return testing::AssertionFailure() << "no check failed";
}

template <class Result>
testing::AssertionResult is_error(const Result& result, std::initializer_list<std::string_view> phrases) {
    if (result) return testing::AssertionFailure() << "there was no error";
    return mentions(result.error().message, phrases);
}

/// Keeps the warnings that come while it exists.
class Warnings {
public:
    Warnings() { heard().clear(); }
    Warnings(const Warnings&) = delete;
    Warnings& operator=(const Warnings&) = delete;
    ~Warnings() { shoal::set_warning_handler(earlier_); }

    /// Those since the last call, a line each.
    static std::string take() { return std::exchange(heard(), {}); }

private:
    static std::string& heard() {
        static std::string text;
        return text;
    }

    shoal::WarningHandler earlier_ =
        shoal::set_warning_handler([](std::string_view message) { heard().append(message) += '\n'; });
};

}  // namespace support

/// The statement must fail a check whose message has all of these phrases.
#define EXPECT_CHECK(statement, ...) EXPECT_TRUE(support::fails_check([&] { statement; }, {__VA_ARGS__}))

/// The Result or Status must be an error whose message has all of these phrases.
#define EXPECT_ERROR(result, ...) EXPECT_TRUE(support::is_error(result, {__VA_ARGS__}))
