#include "call_sites.h"

#include <stdint.h>

#include "contract/types.h"
#include "elf_tables.h"
#include "objects.h"

enum { MOST_SLOTS = 8, LONGEST_STUB = 16 };

/* A call or a jump goes to a target, or to the address in a slot. Anything else has neither. */
typedef struct {
    const char *target, *slot;
} Branch;

static int32_t word_at(const char *code)
{
    int32_t word;
    memcpy(&word, code, sizeof word);
    return word;
}

#if defined(__x86_64__)

enum { INSTRUCTION_STEP = 1, LONGEST_BRANCH = 6 };

/* Of the bytes that end here. A relative branch has one opcode, and one through a slot another after 0xff. */
static Branch branch_before(const char *end, char relative, char through_slot)
{
    if (end[-5] == relative)
        return (Branch){.target = end + word_at(end - 4)};
    return (Branch){.slot = end[-6] == '\xff' && end[-5] == through_slot ? end + word_at(end - 4) : NULL};
}

static Branch call_before(const char *end)
{
    return branch_before(end, '\xe8', '\x15');
}

static Branch jump_before(const char *end)
{
    const bool is_conditional = end[-6] == '\x0f' && (end[-5] & 0xf0) == 0x80;
    return branch_before(end, is_conditional ? end[-5] : '\xe9', '\x25');
}

/* A stub is a jump through its slot, after an optional endbr64 and bnd. */
static const char *slot_of_stub(const char *code)
{
    code += memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
    code += *code == '\xf2';
    return jump_before(code + LONGEST_BRANCH).slot;
}

/* A PLT's own jump through the slot does not count. It is followed by a push, or else by padding to 8 bytes.
 */
static bool is_stub(Branch jump, const char *end)
{
    return jump.slot && (*end == '\x68' || ((uintptr_t)end % 8 == 6 && memcmp(end, "\x66\x90", 2) == 0) ||
                         memcmp(end - 10, "\xf3\x0f\x1e\xfa", 4) == 0 || end[-7] == '\xf2');
}

#else /* AArch64, which is the other processor that CUDA has */

/* Without a PLT, a jump takes three instructions, between which a function restores its registers. */
enum { INSTRUCTION_STEP = 4, LONGEST_BRANCH = 96 };

/* So many bits from the first on, as a signed number. */
static int64_t field(uint32_t word, int first, int count)
{
    return (int32_t)(word << (32 - first - count)) >> (32 - count);
}

static Branch branch_before(const char *end, uint32_t opcode)
{
    const uint32_t word = (uint32_t)word_at(end - 4);
    return (Branch){.target = word >> 26 == opcode ? end - 4 + 4 * field(word, 0, 26) : NULL};
}

static Branch call_before(const char *end)
{
    return branch_before(end, 0x25);
}

/* That of an adrp at this place, and a later ldr. */
static const char *slot_loaded(const char *place, uint32_t load)
{
    const uint32_t page = (uint32_t)word_at(place);
    return place - (uintptr_t)place % 4096 + 4096 * (4 * field(page, 5, 19) + (page >> 29 & 3)) +
           8 * (load >> 10 & 0xfff);
}

/* The register of a br is followed back through mov and ldr to adrp. */
static Branch jump_before(const char *end)
{
    const uint32_t jump = (uint32_t)word_at(end - 4);
    uint32_t source = jump >> 5 & 31, load = 0;

    if ((jump & 0xfffffc1f) != 0xd61f0000)
        return branch_before(end, 0x05);
    for (const char *place = end - 8; place >= end - LONGEST_BRANCH; place -= 4) {
        const uint32_t word = (uint32_t)word_at(place);

        if ((word & 0xffe0ffff) == (0xaa0003e0 | source)) {
            source = word >> 16 & 31;
        } else if (!load && (word & 0xffc0001f) == (0xf9400000 | source)) {
            load = word;
            source = word >> 5 & 31;
        } else if (load && (word & 0x9f00001f) == (0x90000000 | source)) {
            return (Branch){.slot = slot_loaded(place, load)};
        }
    }
    return (Branch){0};
}

/* A stub begins with adrp x16 and ldr x17, after an optional bti c. */
static const char *slot_of_stub(const char *code)
{
    code += (uint32_t)word_at(code) == 0xd503245f ? 4 : 0;
    const uint32_t page = (uint32_t)word_at(code), load = (uint32_t)word_at(code + 4);

    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return NULL;
    return slot_loaded(code, load);
}

/* A PLT's own jump does not count. It comes after an add to x16. */
static bool is_stub(Branch jump, const char *end)
{
    return jump.slot && ((uint32_t)word_at(end - 8) & 0xffc003ff) == 0x91000210;
}

#endif

/* Bytes that only look like a branch can point anywhere, so an address is checked before it is read. */
static const ElfW(Phdr) * segment_at(const struct dl_phdr_info *object, const char *address, size_t bytes)
{
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++) {
        const uintptr_t offset = (uintptr_t)address - object->dlpi_addr - s->p_vaddr;
        if (s->p_type == PT_LOAD && s->p_flags & PF_R && offset < s->p_memsz && bytes <= s->p_memsz - offset)
            return s;
    }
    return NULL;
}

static bool is_code(const struct dl_phdr_info *object, const char *address, size_t bytes)
{
    const ElfW(Phdr) *segment = segment_at(object, address, bytes);
    return segment && segment->p_flags & PF_X;
}

static const char *slot_behind(const struct dl_phdr_info *object, Branch branch)
{
    return branch.target && is_code(object, branch.target, LONGEST_STUB) ? slot_of_stub(branch.target)
                                                                         : branch.slot;
}

typedef struct {
    const char *return_address;
    const void *callee;
} Site;

static int read_site(struct dl_phdr_info *object, size_t size, void *data)
{
    Site *site = data;

    (void)size;
    if (!is_code(object, site->return_address - LONGEST_BRANCH, LONGEST_BRANCH))
        return 0;
    const Branch call = call_before(site->return_address);
    const char *slot = slot_behind(object, call);
    if (segment_at(object, slot, sizeof site->callee))
        memcpy((void *)&site->callee, slot, sizeof site->callee);
    else if (is_code(object, call.target, 1))
        site->callee = call.target;
    return 1;
}

const void *callee_before(const void *return_address)
{
    Site site = {return_address, NULL};
    dl_iterate_phdr(read_site, &site);
    return site.callee;
}

typedef struct {
    const char *symbol, *slots[MOST_SLOTS];
    size_t count;
    bool jumps;
} Uses;

static void list_slots(const struct link_map *map, void *data)
{
    Uses *uses = data;
    uses->count = find_slots(map, uses->symbol, uses->slots, MOST_SLOTS);
}

bool refers_to(const void *object, const char *symbol)
{
    Uses uses = {.symbol = symbol};
    with_object(object, list_slots, &uses);
    return uses.count > 0;
}

static int find_jump(struct dl_phdr_info *object, size_t size, void *data)
{
    Uses *uses = data;

    (void)size;
    if (!segment_at(object, uses->slots[0], 1))
        return 0;
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++) {
        const char *code =
            (const char *)(object->dlpi_addr + s->p_vaddr); // NOLINT(performance-no-int-to-ptr)
        const size_t length = s->p_type == PT_LOAD && is_code(object, code, 1) ? s->p_memsz : 0;

        for (size_t end = (size_t)max(LONGEST_STUB, LONGEST_BRANCH); end + 2 <= length && !uses->jumps;
             end += INSTRUCTION_STEP) {
            const Branch jump = jump_before(code + end);
            const char *slot = slot_behind(object, jump);
            for (size_t i = 0; slot && i < uses->count; i++)
                uses->jumps |= slot == uses->slots[i] && !is_stub(jump, code + end);
        }
    }
    return 1;
}

bool jumps_to(const void *object, const char *symbol)
{
    Uses uses = {.symbol = symbol};

    with_object(object, list_slots, &uses);
    if (uses.count > 0)
        dl_iterate_phdr(find_jump, &uses);
    return uses.jumps;
}
