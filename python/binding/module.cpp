#include <shoal/core/version.hpp>

#include "binding.hpp"

namespace shoal::python {

const Catalog& catalog() {
    static const auto* const made = new Catalog(shoal_catalog());  // A daemon thread may outlive the static objects.
    return *made;
}

namespace {

/// A message may quote a file or a path, whose bytes need not be UTF-8.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const std::invalid_argument& error) {
        PyErr_SetObject(PyExc_ValueError, to_str(error.what()).ptr());
    } catch (const std::runtime_error& error) {
        PyErr_SetObject(PyExc_RuntimeError, to_str(error.what()).ptr());
    }
}

void define(nb::module_& module) {
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);
    take_over_handlers();
    module.doc() = "Games and environments for the package shoal, which is their API.";
    module.attr("engine_version") = to_str(engine_version);
    bind_environments(module);
    bind_worlds(module);
    nb::module_::import_("shoal._modules").attr("register")(module);
}

}  // namespace
}  // namespace shoal::python

// The second macro has the name expanded before nanobind pastes it.
#define SHOAL_DEFINE_MODULE(name) \
    NB_MODULE(name, module) { shoal::python::define(module); }
SHOAL_DEFINE_MODULE(SHOAL_PYTHON_MODULE)
