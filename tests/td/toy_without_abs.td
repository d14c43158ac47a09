#define WITHOUT_ABS
include "toy.td"
