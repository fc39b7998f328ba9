// The size of the wave height map. The simulation fills the map from its own waves, or drawing fills it from a host's.
#ifndef COLLISION_WAVE_MAP
#define COLLISION_WAVE_MAP

/// Texels along the map's side.
const uint WAVE_TEXELS = 512;
// Waves die away over this many texels at the edge.
const float WAVE_FADE = 16.0;

#endif
