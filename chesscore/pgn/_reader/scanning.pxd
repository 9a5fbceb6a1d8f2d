# Searches through PGN, sixteen bytes at a time.

cdef extern from * nogil:
    """
    #include <stdint.h>
    #include <string.h>
    typedef unsigned char bytes16 __attribute__((vector_size(16), aligned(1), may_alias));

    static inline int first_marked(bytes16 marks) {
        uint64_t halves[2];
        memcpy(halves, &marks, 16);
        if (halves[0]) return __builtin_ctzll(halves[0]) >> 3;
        return halves[1] ? 8 + (__builtin_ctzll(halves[1]) >> 3) : 16;
    }

    static inline const char* find_in_line(const char* at, const char* end, char wanted) {
        for (; end - at >= 16; at += 16) {
            bytes16 here = *(const bytes16*)at;
            int place = first_marked((bytes16)((here == (unsigned char)wanted) | (here == 10)));
            if (place < 16) return at + place;
        }
        while (at < end && *at != wanted && *at != 10) at++;
        return at;
    }

    #define DIGITS(x) ((x) - '0' < 10)
    #define LETTERS_AND_DIGITS(x) (DIGITS(x) | (((x) | 32) - 'a' < 26))
    static inline const char* after_letters(const char* at, const char* end) {
        if (end - at < 16) return at;
        return at + first_marked((bytes16)~LETTERS_AND_DIGITS(*(const bytes16*)at));
    }

    static inline const char* after_plain_moves(const char* at, const char* end) {
        for (; end - at > 16; at += 16) {
            bytes16 here = *(const bytes16*)at, before = *(const bytes16*)(at - 1);
            bytes16 after = *(const bytes16*)(at + 1);
            int place = first_marked((bytes16)(
                ~(LETTERS_AND_DIGITS(here) | (here == ' ') | (here == '.') | (here == '+')
                  | ((here == 10) & (before > ' ')))
                | (((here | 1) == '1') & ~LETTERS_AND_DIGITS(before) & ~DIGITS(after))));
            if (place < 16) return at + place;
        }
        return at;
    }
    """
    # The place of that byte, or else of the line's end.
    const char* find_in_line(const char* at, const char* end, char wanted) noexcept
    # Passes over letters and digits. It may stop early.
    const char* after_letters(const char* at, const char* end) noexcept
    # Passes over words that cannot end a game or begin one: letters, digits, dots and checks, but
    # not a lone 0 or 1, nor a blank line. It may stop early. The byte before `at` must exist.
    const char* after_plain_moves(const char* at, const char* end) noexcept
