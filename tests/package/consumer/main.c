#include "round_trip.h"

int main(void) { return round_trip() ? 0 : 1; }
