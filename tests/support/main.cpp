#include "support/checks.hpp"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    shoal::set_check_handler([](std::string_view message) { throw support::CheckFailure(std::string(message)); });
    return RUN_ALL_TESTS();
}
