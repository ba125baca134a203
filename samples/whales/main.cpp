// Whales as a program of its own.

#include <shoal/runner.hpp>

#include "games.hpp"

int main(int argc, char** argv) { return shoal::run_game(argc, argv, whales::game()); }
