#pragma once

#include <algorithm>
#include <string_view>

/// The names of all controls that an action can be bound to, for code that feeds `Input` from devices.
namespace shoal::controls {

/// Keys with consecutive USB HID usage ids, which are also SDL's scancodes. Each is named for what it is on a US
/// keyboard.
struct KeyRun {
    /// The usage id of the first key in `names`.
    int first_usage;
    /// The names of the keys, separated by commas.
    std::string_view names;
};

/// Every key that has a name.
inline constexpr KeyRun key_runs[] = {
    {4, "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,w,x,y,z,1,2,3,4,5,6,7,8,9,0"},
    {40, "enter,escape,backspace,tab,space,minus,equals,left bracket,right bracket,backslash"},
    {51, "semicolon,apostrophe,grave,comma,period,slash,caps lock,f1,f2,f3,f4,f5,f6,f7,f8,f9,f10,f11,f12"},
    {72, "pause,insert,home,page up,delete,end,page down,right,left,down,up"},
    {84, "keypad divide,keypad multiply,keypad minus,keypad plus,keypad enter"},
    {89, "keypad 1,keypad 2,keypad 3,keypad 4,keypad 5,keypad 6,keypad 7,keypad 8,keypad 9,keypad 0,keypad period"},
    {224, "left ctrl,left shift,left alt,left super,right ctrl,right shift,right alt,right super"}};

/// Calls `visit(usage, name)` for each named key, in the order of the usage ids.
template <class F>
void each_key(const F& visit) {
    for (auto [usage, names] : key_runs) {
        for (std::size_t start = 0; start < names.size(); ++usage) {
            const std::size_t end = std::min(names.find(',', start), names.size());
            visit(usage, names.substr(start, end - start));
            start = end + 1;
        }
    }
}

/// The mouse buttons, in SDL's order.
inline constexpr std::string_view mouse_buttons[] = {"mouse left", "mouse middle", "mouse right", "mouse back",
                                                     "mouse forward"};
/// The gamepad buttons, in SDL's order.
inline constexpr std::string_view pad_buttons[] = {
    "pad a",     "pad b",          "pad x",           "pad y",           "pad back",         "pad guide",
    "pad start", "pad left stick", "pad right stick", "pad left bumper", "pad right bumper", "pad up",
    "pad down",  "pad left",       "pad right"};
/// The gamepad's sticks and triggers, in SDL's order.
inline constexpr std::string_view pad_axes[] = {"pad left x",  "pad left y",       "pad right x",
                                                "pad right y", "pad left trigger", "pad right trigger"};

/// Relative axes, which report how far they have moved and not where they are.
inline constexpr std::string_view motions[] = {"mouse x", "mouse y", "drag x", "drag y", "wheel"};

}  // namespace shoal::controls
