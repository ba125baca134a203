#pragma once

#include <shoal/core/check.hpp>

#include <optional>
#include <string>
#include <utility>

namespace shoal {

/// What was wrong with input from outside the program. The message names the place and the cause.
struct Error {
    std::string message;
};

/// Success, or an Error.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    const Error& error() const {
        if (!error_) detail::fail({"error() was called on a result that holds no error"});
        return *error_;
    }

    /// Fails a check with the error, if there is one: for a call whose input is the program's own.
    void require() const {
        if (error_) detail::fail({error_->message});
    }

private:
    std::optional<Error> error_;
};

/// A value, or the Error that prevented it. Taking the value of a failed result fails a check with that error.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : status_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    const Error& error() const { return status_.error(); }

    T& operator*() & { return value_of(*this); }
    const T& operator*() const& { return value_of(*this); }
    T operator*() && { return std::move(value_of(*this)); }
    T* operator->() { return &value_of(*this); }
    const T* operator->() const { return &value_of(*this); }

private:
    static auto& value_of(auto& self) {
        if (!self.value_) detail::fail({self.error().message});
        return *self.value_;
    }

    std::optional<T> value_;
    Status status_;
};

}  // namespace shoal
