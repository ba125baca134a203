#include <shoal/core/detail/glue.hpp>

#include <string>

#include "support/checks.hpp"

namespace glue_test {

using shoal::detail::Glue;

struct Seam {
    std::string attached;
};
struct OtherSeam {
    int attached = 0;
};

template <char letter>
void attach(Seam& seam) {
    seam.attached += letter;
}

void attach_other(OtherSeam& seam) { ++seam.attached; }

std::string attached_now() {
    Seam seam;
    Glue::attach_all(seam);
    return seam.attached;
}

TEST(Glue, IsAttachedOnceInTheOrderOfItsNamesWhileItIsLinked) {
    const Glue late("z_host", attach<'z'>);
    {
        const Glue early("a_host", attach<'a'>);
        const Glue in_another_binary("a_host", attach<'a'>);
        EXPECT_EQ(attached_now(), "az");
    }
    EXPECT_EQ(attached_now(), "z");
}

TEST(Glue, TheMacroRegistersBeforeMainAndOnlyForItsOwnSeam) {
    OtherSeam seam;
    Glue::attach_all(seam);
    EXPECT_EQ(seam.attached, 1);
    EXPECT_EQ(attached_now(), "");
}

}  // namespace glue_test

SHOAL_DETAIL_GLUE(test_host, glue_test::attach_other);
