#ifndef ROUND_TRIP_H
#define ROUND_TRIP_H

#include <stdbool.h>

/* Signs a record with a new key, verifies it, and prints what was signed or what went wrong. */
bool round_trip(void);

#endif
