#pragma once

#include <shoal/core/type_info.hpp>

namespace shoal::detail {

/// Registers the code that joins a feature to a host, such as the render pass of the block world. The linker takes it
/// only into a program that links both modules (see `shoal_glue` in cmake/modules.cmake), so neither has to know the
/// other.
class Glue {
public:
    /// `attach` is given the host's seam each time that the host starts. It may use only what a user's code could.
    template <class Seam>
    Glue(std::string_view name, void (*attach)(Seam& seam)) noexcept
        : Glue(name, type_info<Seam>, reinterpret_cast<AnyFunction>(attach)) {}
    Glue(const Glue&) = delete;
    Glue& operator=(const Glue&) = delete;
    ~Glue();

    /// For a host: attaches all the linked glue for this type of seam, in the order of its names.
    template <class Seam>
    static void attach_all(Seam& seam) {
        visit(type_info<Seam>, &seam, [](AnyFunction attach, void* erased) {
            reinterpret_cast<void (*)(Seam&)>(attach)(*static_cast<Seam*>(erased));
        });
    }

private:
    using AnyFunction = void (*)();

    Glue(std::string_view name, const TypeInfo& seam, AnyFunction attach) noexcept;
    static void visit(const TypeInfo& type, void* seam, void (*call)(AnyFunction attach, void* seam));

    std::string_view name_;
    const TypeInfo& seam_;
    AnyFunction attach_;
};

}  // namespace shoal::detail

#ifdef _WIN32
#define SHOAL_DETAIL_HIDDEN  // There a symbol is hidden unless it is exported.
#else
#define SHOAL_DETAIL_HIDDEN [[gnu::visibility("hidden")]]
#endif

/// Defines the symbol by which the linker finds the glue `<feature>_<host>`. It is hidden, so that each binary of a
/// process that holds the glue has an object of its own.
#define SHOAL_DETAIL_GLUE(name, attach)                                           \
    extern "C" SHOAL_DETAIL_HIDDEN const ::shoal::detail::Glue shoal_glue_##name; \
    const ::shoal::detail::Glue shoal_glue_##name(#name, attach)
