/* cglm's transforms, frustums and projections. On the R5900, the vector operations beneath them are VU0's. */
#include "program.h"

#define CGLM_CLIPSPACE_INCLUDE_ALL
#include <cglm/mat4.h>

#ifdef _MIPS_ARCH_R5900
#define VU0(code, a, b, out)                                                                                 \
    __asm__ volatile("lqc2 $vf1, 0(%0); lqc2 $vf2, 0(%1);" code "; sqc2 $vf3, 0(%2)"                         \
                     :                                                                                       \
                     : "r"(a), "r"(b), "r"(out)                                                              \
                     : "memory")
#define WITH_SCALAR(code, a, s, out) VU0(code, a, ((vec4){s, 0, 0, 0}), out)
#define glm_vec4_add(a, b, out) VU0("vadd.xyzw $vf3xyzw, $vf1xyzw, $vf2xyzw", a, b, out)
#define glm_vec4_sub(a, b, out) VU0("vsub.xyzw $vf3xyzw, $vf1xyzw, $vf2xyzw", a, b, out)
#define glm_vec4_scale(a, s, out) WITH_SCALAR("vmulx.xyzw $vf3xyzw, $vf1xyzw, $vf2x", a, s, out)
#define glm_vec4_adds(a, s, out) WITH_SCALAR("vaddx.xyzw $vf3xyzw, $vf1xyzw, $vf2x", a, s, out)
#define glm_mat4_mulv(matrix, v, out)                                                                        \
    VU0("lqc2 $vf4, 16(%0); lqc2 $vf5, 32(%0); lqc2 $vf6, 48(%0);"                                           \
        "vmulax.xyzw $ACCxyzw, $vf1xyzw, $vf2x; vmadday.xyzw $ACCxyzw, $vf4xyzw, $vf2y;"                     \
        "vmaddaz.xyzw $ACCxyzw, $vf5xyzw, $vf2z; vmaddw.xyzw $vf3xyzw, $vf6xyzw, $vf2w",                     \
        matrix, v, out)

static void multiply(mat4 a, mat4 b, mat4 out)
{
    mat4 product;
    for (int i = 0; i < 4; i++) {
        glm_mat4_mulv(a, b[i], product[i]);
    }
    glm_mat4_copy(product, out);
}
#define glm_mat4_mul multiply
#endif

#include <cglm/cglm.h>

uint32_t run(uint32_t rounds)
{
    mat4 lens;
    uint32_t sum = 0;
    glm_perspective(1, 1.3F, 0.5F, 200, lens);
    for (uint32_t i = 0; i < rounds * 20; i++) {
        mat4 view;
        vec4 corners[8];
        vec4 centre;
        glm_translate_make(view, (vec3){1, 2, -50});
        glm_rotate_y(view, (float)(int)(i % 600) * 0.01F, view);
        glm_mat4_mul(lens, view, view);
        glm_frustum_corners(view, corners);
        glm_frustum_center(corners, centre);
        for (int k = 0; k < 64; k++) {
            vec3 on_screen;
            glm_project_no((vec3){centre[0], (float)k, corners[k % 8][2]}, view, (vec4){0, 0, 640, 448},
                           on_screen);
            sum = mix_float(sum, on_screen[0] + on_screen[1]);
        }
    }
    return sum;
}
