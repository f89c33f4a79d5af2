/* The terrain: its heights, the quads made from them, and the grids of chips. */
#include "world.h"

void Field_MakeField(Field *field)
{
    for (int x = 0; x < CELLS; x++) {
        for (int y = 0; y < CELLS; y++) {
            field->heights[x][y] = fieldrand(64);
        }
    }
}

INLINE void unit_normal(Vector *normal, const Vector *apex, const Vector *left, const Vector *right)
{
    Vector first, second;
    sceVu0SubVector(&first, left, apex);
    sceVu0SubVector(&second, right, apex);
    sceVu0OuterProduct(normal, &first, &second);
    sceVu0Normalize(normal, normal);
}

/* Only the heights that this copies affect the result. The normals are here so that a field costs the
 * emulator the kind of work that the game's does. */
void Field_InitQuad(Field *field)
{
    for (int x = 0; x < CELLS; x++) {
        const float *near = field->heights[x], *far = field->heights[next_cell(x)];
        float west = mul(CELL_SIZE, x), east = west + CELL_SIZE;
        for (int y = 0; y < CELLS; y++) {
            float north = mul(CELL_SIZE, y), south = north + CELL_SIZE;
            Quad *quad = &field->quads[x][y];
            Vector *corners = quad->corners;
            corners[0] = (Vector){west, north, near[y], 1};
            corners[1] = (Vector){east, north, far[y], 1};
            corners[2] = (Vector){west, south, near[next_cell(y)], 1};
            corners[3] = (Vector){east, south, far[next_cell(y)], 1};
            unit_normal(&quad->normals[0], &corners[2], &corners[0], &corners[3]);
            unit_normal(&quad->normals[1], &corners[1], &corners[3], &corners[0]);
        }
    }
}

void Field_Level(Field *field, int x, int y, int width, int height)
{
    for (int i = 0, cell_x = 2 * x; i < width; i++, cell_x = next_cell(cell_x)) {
        for (int j = 0, cell_y = 2 * y; j < height; j++, cell_y = next_cell(cell_y)) {
            field->heights[cell_x][cell_y] = 0;
        }
    }
}

/* Reads the quads, so it sees the ground as it was when they were last made. */
bool Field_IsUneven(const Field *field, const Site *site)
{
    float lowest = field->quads[2 * site->x][2 * site->y].corners[0].z, highest = lowest;
    for (int x = 2 * site->x; x <= 2 * (site->x + site->width); x++) {
        for (int y = 2 * site->y; y <= 2 * (site->y + site->height); y++) {
            float height = field->quads[x][y].corners[0].z;
            lowest = height < lowest ? height : lowest;
            highest = height > highest ? height : highest;
        }
    }
    return highest - lowest > 64;
}

bool AnyChipSet(const uint8_t *grid, const Site *site)
{
    for (int x = site->x; x < site->x + site->width; x++) {
        for (int y = site->y; y < site->y + site->height; y++) {
            if (grid[CHIPS * x + y]) {
                return true;
            }
        }
    }
    return false;
}

void SetChips(uint8_t *grid, const Site *site)
{
    for (int x = site->x; x < site->x + site->width; x++) {
        memset(&grid[CHIPS * x + site->y], 1, site->height);
    }
}
