// The particle record and the rain box, which all species share. A species is a type of particle with its own pool.
#ifndef SIM_PRECIPITATION_PARTICLE
#define SIM_PRECIPITATION_PARTICLE

/// The rows of the species table, which is in `engine/weather/src/sim/precipitation/species.rs`.
const uint SPECIES_COUNT = 6;
/// The first species falls from the sky. Its impacts spawn all the others.
const uint DROPS = 0;
/// The two species that need to know what water their impacts landed in.
const uint SPLASHES = 1;
/// See `SPLASHES`.
const uint CROWNS = 4;
/// The species that flakes spawn in a strong wind, as spindrift.
const uint MIST = 3;

/// The kinds of drop. A drop's kind is in its id.
const uint KINDS = 3;
/// See `KINDS`.
const uint RAINDROP = 0;
/// See `KINDS`.
const uint FLAKE = 1;
/// See `KINDS`.
const uint HAILSTONE = 2;
/// The lowest of the two bits of a drop's id that hold its kind, unless it is a drip.
const uint KIND_BITS = 29;

// What a drop landed on, and so the kind of its crown. The odd crown on deep water closes into a bubble.
const uint ON_FILM = 0, ON_DRY = 1, ON_DEEP_WATER = 2, AS_BUBBLE = 3;
// Two bits from this one hold that, in an impact's `offspring` and in a crown's id.
const uint WETNESS_BITS = 16;

/// The index, after those of the species, of the dispatch over all particles. Each species starts a new workgroup in
/// it.
const uint ALL_SPECIES = SPECIES_COUNT;
/// The index of the dispatch over the impacts.
const uint IMPACTS = SPECIES_COUNT + 1;

/// The bit that is set in the id of a drip, and never in that of a raindrop.
const uint DRIP_ID = 0x80000000u;
// A drip has this bit too if it is part of a stream.
const uint STREAM_ID = 0x40000000u;

/// The resolution of a particle's age. Its 24 bits reach 256 seconds.
const float TICKS_PER_SECOND = 65536.0;
/// The diameter of a physical drop of size 0, in millimetres.
const float SMALLEST_DROP = 0.5;
/// The diameter of a physical drop of size 1. Larger ones break up as they fall.
const float LARGEST_DROP = 6.0;
/// The diameter of a hailstone of size 1. Each is as many times wider than the raindrop of its size.
const float LARGEST_HAILSTONE = 30.0;
// A ripple is drawn only if a point at most this many metres over it is visible, so it dies under any hull that low.
const float RING_CLEARANCE = 0.12;

/// One particle of any species.
struct Particle {
    vec3 position;
    uint id; // its other random properties are hashed from this
    vec3 velocity;
    uint age_and_size; // 24 bits of age in ticks, then 8 of size within its species' range
};

/// The box that rain fills.
struct RainBox {
    vec4 rotation; // a quaternion, from its own axes to the scene's
    vec3 centre;
    vec3 half_size;
};

float age_of(Particle particle) {
    return float(particle.age_and_size >> 8) / TICKS_PER_SECOND;
}

float size_of(Particle particle) {
    return float(particle.age_and_size & 255) / 255.0;
}

uint pack_age_and_size(float age, float size) {
    return min(uint(age * TICKS_PER_SECOND + 0.5), 0xffffff) << 8 | uint(size * 255.0 + 0.5);
}

void add_age(inout Particle particle, float seconds) {
    particle.age_and_size = pack_age_and_size(age_of(particle) + seconds, size_of(particle));
}

// A ripple's or a puff's lifetime, from its species' range. Ids are hashes already.
float lifetime_of(Particle particle, vec2 range) {
    return mix(range.x, range.y, float(particle.id & 0xffff) / 65535.0);
}

float millimetres_of(float size) {
    return SMALLEST_DROP * exp2(size * log2(LARGEST_DROP / SMALLEST_DROP));
}

uint kind_of(uint id) {
    return (id & DRIP_ID) != 0 ? RAINDROP : id >> KIND_BITS;
}

// A physical drop's width in millimetres. A flake's size is that of the drop that it would melt to, and its mass in
// milligrams is 0.073 times its width to the power of 1.4 (Locatelli and Hobbs 1974, for aggregates of dendrites).
float width_of(uint kind, float size) {
    float melted = millimetres_of(size);
    return kind == FLAKE ? 4.085 * pow(melted, 3.0 / 1.4) : kind == HAILSTONE ? melted * LARGEST_HAILSTONE / LARGEST_DROP : melted;
}

vec3 rotated(vec4 quaternion, vec3 v) {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 box_vector(RainBox box, vec3 v) {
    return rotated(vec4(box.rotation.xyz, -box.rotation.w), v);
}

vec3 point_in_box(RainBox box, vec3 v) {
    return box.centre + rotated(box.rotation, v);
}

bool box_holds(RainBox box, vec3 point) {
    return all(lessThanEqual(abs(box_vector(box, point - box.centre)), box.half_size));
}

#endif
