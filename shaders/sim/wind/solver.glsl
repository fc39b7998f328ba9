// The steady Navier-Stokes equations, solved by artificial compressibility (Chorin, "A Numerical Method for Solving
// Incompressible Viscous Flow Problems", 1967). Pressure rises where air gathers, until none does.
#ifndef SIM_WIND_SOLVER
#define SIM_WIND_SOLVER
#include "sim/wind/grid.glsl"

// The pseudo-time of an iteration.
const float PSEUDO_STEP = 0.7;
// The share of a cell's divergence that its pressure takes up in an iteration, and the share that is damped. The
// iteration is stable while the first and twice the second sum to under a third.
const float STIFFNESS = 0.08, DAMPING = 0.07;

#endif
