// Light, shadows and tone mapping, for the surfaces of entities and of render passes. ShaderFeatures has the macros.
// Light is in units of what a white matte surface shows that faces it, so the BRDFs here are pi times the textbook's.
#if defined(SHOAL_SUN_SHADOWS) || defined(SHOAL_LIGHTS) || defined(SHOAL_LINEAR_SKY)
#define SHOAL_LIGHT_VARIES  // Light differs between points of one flat face, or is more than the ambient and the sun.
#endif

// A point in the widest cascade's clip space, a little off its surface. Where the picture has only that cascade,
// an entity's surface works it out for each vertex.
vec3 shoal_lifted(vec3 away, vec3 normal) {
    vec3 lift = normal * (dot(normal, towards_sun) < 0.0 ? -1.5 : 1.5) * u_shadow_texel;
    return (u_away_to_sun * vec4(away + lift, 1.0)).xyz;
}
#if defined(SHOAL_LIT) && defined(SHOAL_SUN_SHADOWS) && !defined(SHOAL_CASCADES)
#define SHOAL_VERTEX_SHADOWS
VARYING vec3 v_lifted;
#endif

#ifndef VERTEX
uniform sampler2DArrayShadow u_sun_shadows;
uniform sampler2DArrayShadow u_light_shadows;
uniform usampler2D u_lights;
uniform usampler2D u_clusters;
uniform samplerCube u_sky;
uniform sampler2D u_dfg;

// ---- Shadows. A map is read a little off the surface (normal offset), which prevents acne.

// Percentage-closer filtering. Each of the four taps compares four texels.
float shoal_filtered(sampler2DArrayShadow maps, vec3 clip, float layer, float step) {
    vec4 at = vec4(clip.xy * 0.5 + 0.5, layer, clip.z * 0.5 + 0.5);
    vec4 aside = vec4(0.5, -0.5, 0.0, 0.0) * step;
    return 0.25 * (texture(maps, at + aside.xxzz) + texture(maps, at + aside.xyzz) + texture(maps, at + aside.yxzz) +
                   texture(maps, at + aside.yyzz));
}

float shoal_cascade(int index, vec3 place, vec3 lift) {
    vec4 cascade = u_cascades[index];
    place += lift / cascade.z;
    return shoal_filtered(u_sun_shadows, vec3(place.xy * cascade.z + cascade.xy, place.z), float(index), u_shadow_steps.x);
}

// How far a place is through the band along a cascade's edge, in which it gives way to the next: from 0 to 1.
float shoal_leaving(vec2 place) { return clamp(8.0 * max(abs(place.x), abs(place.y)) - 6.9, 0.0, 1.0); }

// The share of the sun that reaches a point.
float shoal_sunlight(vec3 away, vec3 normal) {
#ifdef SHOAL_SUN_SHADOWS
#ifdef SHOAL_CASCADES
    vec3 place = (u_away_to_sun * vec4(away, 1.0)).xyz;
    vec3 lift = mat3(u_away_to_sun) * normal * ((dot(normal, towards_sun) < 0.0 ? -2.0 : 2.0) * u_shadow_texel);
    float middle = u_cascades[1].z > 0.0 ? shoal_leaving(place.xy * u_cascades[1].z + u_cascades[1].xy) : 1.0;
    float inner = u_cascades[2].z > 0.0 ? shoal_leaving(place.xy * u_cascades[2].z + u_cascades[2].xy) : 1.0;
    int index = inner < 1.0 ? 2 : middle < 1.0 ? 1 : 0;
    float onwards = index == 2 ? inner : index == 1 ? middle : 0.0;
    float lit = 0.0;
    // A loop, which a software driver leaves early too.
    for (float weight = 1.0 - onwards; weight > 0.0; --index) {
        lit += weight * shoal_cascade(index, place, lift);
        weight = onwards;
        onwards = 0.0;
    }
#else
#ifdef SHOAL_VERTEX_SHADOWS
    vec3 place = v_lifted;
#else
    vec3 place = shoal_lifted(away, normal);
#endif
    float lit = texture(u_sun_shadows, vec4(place.xy * 0.5 + 0.5, 0.0, place.z * 0.5 + 0.5));
#endif
    return mix(lit, 1.0, max(shoal_leaving(place.xy), clamp(16.0 * abs(place.z) - 15.0, 0.0, 1.0)));
#else
    return 1.0;
#endif
}

// The share of a point or spot light that reaches a point. ShadowView::cube_face has the layout of its six maps.
float shoal_light_shadow(vec3 from_light, vec3 normal, float range, float map) {
    vec3 size = abs(from_light);
    from_light += normal * (4.0 * u_shadow_steps.y * max(size.x, max(size.y, size.z)));
    size = abs(from_light);
    float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
    vec3 turned = axis == 0.0 ? from_light.zyx : axis == 1.0 ? from_light.xzy : from_light.yxz;
    float nearest = clamp(0.05 / range, 2e-5, 0.004);  // ShadowView::near_share.
    float depth = (1.0 + nearest - 2.0 * nearest * range / abs(turned.z)) / (1.0 - nearest);
    return shoal_filtered(u_light_shadows, vec3(turned.xy / vec2(turned.z, abs(turned.z)), depth),
                          6.0 * map + 2.0 * axis + float(turned.z < 0.0), u_shadow_steps.y);
}

// ---- Lights other than the sun. Each has three texels: place and 1 / range^2; light and shadow map; and its cone.

// The run of u_clusters that lists the lights of this pixel: its start and its end.
ivec2 shoal_cluster(vec3 away) {
    float slice = sqrt(max(-dot(away, u_back) - u_cluster_scales.z, 0.0)) * u_cluster_scales.w;
    ivec3 cell = min(ivec3(gl_FragCoord.xy * u_cluster_scales.xy, min(slice, 99.0)), u_cluster_counts.xyz - 1);
    int word = int(shoal_fetch(u_clusters, (cell.z * u_cluster_counts.y + cell.y) * u_cluster_counts.x + cell.x).x);
    return ivec2(word >> 10) + ivec2(0, word & 1023);
}

vec4 shoal_light_texel(int index) { return uintBitsToFloat(shoal_fetch(u_lights, index)); }

// What one entry of a cluster's list brings to a point, and from where. It falls off as KHR_lights_punctual says.
vec3 shoal_punctual(int entry, vec3 away, vec3 normal, out vec3 towards) {
    int first = 3 * int(shoal_fetch(u_clusters, entry).x);
    vec4 place = shoal_light_texel(first);
    vec4 light = shoal_light_texel(first + 1);
    vec3 offset = place.xyz - away;
    float squared = max(dot(offset, offset), 1e-8);
    towards = offset * inversesqrt(squared);
    float reach = squared * place.w;
    float strength = max(1.0 - reach * reach, 0.0) / squared;
#ifdef SHOAL_SPOT_LIGHTS
    float cone = clamp(dot(shoal_light_texel(first + 2), vec4(towards, 1.0)), 0.0, 1.0);
    strength *= cone * cone;
#endif
#ifdef SHOAL_LIGHT_SHADOWS
    if (light.w >= 0.0 && strength > 0.0) strength *= shoal_light_shadow(-offset, normal, inversesqrt(place.w), light.w);
#endif
    return light.rgb * strength;
}

// The texels of the directional lights after the sun: their start and their end.
ivec2 shoal_directionals() { return 3 * (ivec2(u_cluster_counts.w >> 8) + ivec2(0, u_cluster_counts.w & 255)); }

// ---- Light from all round.

vec3 shoal_in_sky(vec3 direction) {
#ifdef SHOAL_SKY_IMAGE
    direction.xz = u_sky_light.x * direction.xz + u_sky_light.y * vec2(-direction.z, direction.x);
#endif
    return direction;
}

vec3 shoal_irradiance(vec3 normal) {
    vec3 n = shoal_in_sky(normal);
    vec4 sum = u_irradiance[0] + u_irradiance[1] * n.y;
#ifdef SHOAL_LINEAR_SKY
    sum += u_irradiance[2] * n.z + u_irradiance[3] * n.x + u_irradiance[4] * (n.x * n.y) + u_irradiance[5] * (n.y * n.z) +
           u_irradiance[6] * (3.0 * n.z * n.z - 1.0) + u_irradiance[7] * (n.x * n.z) +
           u_irradiance[8] * (n.x * n.x - n.y * n.y);
#endif
    return max(sum.rgb, 0.0);
}

vec3 shoal_radiance(vec3 mirrored, float roughness) {
#ifdef SHOAL_SKY_IMAGE
    return textureLod(u_sky, shoal_in_sky(mirrored), roughness * u_sky_light.w).rgb * u_sky_light.z;
#else
    return mix(shoal_linear(shoal_sky(mirrored)) * u_sky_light.z, shoal_irradiance(mirrored),
               smoothstep(0.0, 0.9, roughness));
#endif
}

// ---- Materials. Each takes and returns sRGB.

vec3 shoal_to_eye(vec3 away) { return u_orthographic > 0.0 ? u_back : -normalize(away); }

// Lambert's matte surface, with a highlight of the sun. Under the Environment's own light it adds with a gamma of 2,
// which is near enough to sRGB and costs a software driver far less.
vec3 shoal_matte(vec3 color, vec3 normal, vec3 flat_normal, vec3 away, float shine) {
    float facing = max(dot(normal, towards_sun), 0.0);
    float glint = max(dot(normal, normalize(towards_sun - normalize(away))), 0.0);
    for (int i = 0; i < 5; ++i) glint *= glint;
    glint *= shine * min(8.0 * facing, 1.0);
#ifdef SHOAL_LINEAR_SKY
    vec3 albedo = shoal_linear(color);
    vec3 sum = albedo * shoal_irradiance(normal) +
               u_sun_light * shoal_sunlight(away, flat_normal) * (albedo * facing + glint);
#else
    vec3 sun = u_sun * u_sun * shoal_sunlight(away, flat_normal);
    vec3 light = u_ambient * u_ambient * (0.75 + 0.25 * normal.y) + sun * facing;
    vec3 shown = sqrt(max(color * color * light + sun * glint, 0.0));
#ifndef SHOAL_LIGHTS
    return shown;
#endif
    vec3 albedo = shoal_linear(color);
    vec3 sum = shoal_linear(shown);
#endif
#ifdef SHOAL_LIGHTS
    vec3 others = vec3(0.0);
    for (ivec2 run = shoal_cluster(away); run.x < run.y; ++run.x) {
        vec3 towards;
        vec3 brought = shoal_punctual(run.x, away, flat_normal, towards);
        others += brought * max(dot(normal, towards), 0.0);
    }
#ifdef SHOAL_LINEAR_SKY
    for (ivec2 run = shoal_directionals(); run.x < run.y; run.x += 3)
        others += shoal_light_texel(run.x + 1).rgb * max(dot(normal, shoal_light_texel(run.x).xyz), 0.0);
#endif
    sum += albedo * others;
#endif
    return shoal_srgb(sum);
}

// A point of a metallic-roughness material.
struct shoal_Surface {
    vec3 color;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;     // Linear.
    vec3 normal;
    vec3 flat_normal;  // Without any normal map, for shadows.
    vec3 away;
};

struct shoal_Lobes {
    vec3 diffuse;
    vec3 f0;
    vec3 gain;  // Gives back what a rough surface scatters more than once.
    float alpha_squared;
    vec3 normal;
    vec3 to_eye;
    float facing_eye;
};

// Lambert, and GGX with height-correlated Smith visibility and Schlick's Fresnel, times the cosine.
vec3 shoal_brdf(shoal_Lobes lobes, vec3 towards) {
    vec3 halfway = towards + lobes.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    vec2 facing = vec2(max(dot(lobes.normal, towards), 0.0), lobes.facing_eye);
    float aligned = min(dot(lobes.normal, halfway), 1.0);
    float spread = aligned * aligned * (lobes.alpha_squared - 1.0) + 1.0;
    vec2 slopes = sqrt(facing * facing * (1.0 - lobes.alpha_squared) + lobes.alpha_squared);
    float glancing = 1.0 - clamp(dot(lobes.to_eye, halfway), 0.0, 1.0);
    vec3 fresnel = mix(lobes.f0, vec3(1.0), glancing * glancing * glancing * glancing * glancing);
    float specular = 0.5 * lobes.alpha_squared / (spread * spread * dot(facing, slopes.yx));
    return (lobes.diffuse + fresnel * lobes.gain * specular) * facing.x;
}

// glTF's material. The diffuse lobe gets what the specular one has left, so that the two add no energy.
vec3 shoal_shade(shoal_Surface surface) {
    vec3 albedo = shoal_linear(surface.color);
    float metallic = clamp(surface.metallic, 0.0, 1.0);
    float roughness = clamp(surface.roughness, 0.06, 1.0);  // A smoother one would have no highlight of a point.
    vec3 to_eye = shoal_to_eye(surface.away);
    float facing_eye = clamp(abs(dot(surface.normal, to_eye)), 1e-4, 1.0);
    vec3 f0 = mix(vec3(0.04), min(albedo, 1.0), metallic);

    // Fdez-Aguera's multiple scattering.
    vec2 dfg = texture(u_dfg, vec2(facing_eye, roughness)).xy;
    vec3 once = f0 * dfg.x + dfg.y;
    vec3 mean_fresnel = f0 + (1.0 - f0) / 21.0;
    vec3 gain = 1.0 / (1.0 - mean_fresnel * (1.0 - dfg.x - dfg.y));
    shoal_Lobes lobes = shoal_Lobes(albedo * (1.0 - metallic) * (1.0 - once * gain), f0, gain,
                                    roughness * roughness * roughness * roughness, surface.normal, to_eye, facing_eye);

    vec3 sum = once * shoal_radiance(reflect(-to_eye, surface.normal), roughness) +
               (once * (gain - 1.0) + lobes.diffuse) * shoal_irradiance(surface.normal);
    sum = sum * surface.occlusion + surface.emissive;
    sum += u_sun_light * shoal_sunlight(surface.away, surface.flat_normal) * shoal_brdf(lobes, towards_sun);
#ifdef SHOAL_LIGHTS
    for (ivec2 run = shoal_cluster(surface.away); run.x < run.y; ++run.x) {
        vec3 towards;
        vec3 brought = shoal_punctual(run.x, surface.away, surface.flat_normal, towards);
        sum += brought * shoal_brdf(lobes, towards);
    }
#ifdef SHOAL_LINEAR_SKY
    for (ivec2 run = shoal_directionals(); run.x < run.y; run.x += 3)
        sum += shoal_light_texel(run.x + 1).rgb * shoal_brdf(lobes, shoal_light_texel(run.x).xyz);
#endif
#endif
    return shoal_srgb(sum);
}

// ---- The display.

// From exposed linear light to what the display shows of it.
vec3 shoal_tone_map(vec3 light) {
    light = clamp(light, 0.0, 1e6);
    if (u_tone_mapping < 0.5) return light;
    if (u_tone_mapping > 1.5) {
        light *= 0.8;
        return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);  // Narkowicz's fit of ACES.
    }
    float peak = max(light.r, max(light.g, light.b));
    if (peak < 0.76) return light;
    float squeezed = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(squeezed), light * (squeezed / peak), 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

// The colour to write for an sRGB colour of the scene. Without an HDR framebuffer, each surface tone-maps its own.
vec3 shoal_display(vec3 color) {
#ifdef SHOAL_TONE_MAPPED
    return shoal_srgb(shoal_tone_map(shoal_linear(color) * u_exposure));
#else
    return color;
#endif
}
#endif
