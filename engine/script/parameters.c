#include "engine/script/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/spelling.h"
#include "engine/base/text.h"
#include "engine/script/arguments.h"

enum {
    NAME = 1,
    DEFAULT,
    OPTIONS,
};

// The value in "name=value", or NULL if the setting is for another name.
static const char *value_for(const char *setting, const char *name) {
    size_t length = strlen(name);
    return strncmp(setting, name, length) == 0 && setting[length] == '=' ? setting + length + 1
                                                                         : NULL;
}

static bool fail_with_choices(const zs_parameter *parameter, zs_error *error) {
    zs_text list = {0};
    for (size_t i = 0; i < parameter->choice_count; i++) {
        zs_text_format(&list, "%s%s", i > 0 ? ", " : "", parameter->choices[i]);
    }
    zs_fail(error, "it must be one of: %s", list.bytes ? list.bytes : "");
    zs_text_free(&list);
    return false;
}

static bool fits(const zs_parameter *parameter, zs_parameter_value value, zs_error *error) {
    if (value.number < parameter->min) {
        return zs_fail(error, "it must be at least %.15g", parameter->min);
    }
    if (value.number > parameter->max) {
        return zs_fail(error, "it must be at most %.15g", parameter->max);
    }
    bool is_offered = parameter->choice_count == 0;
    for (size_t i = 0; value.string && i < parameter->choice_count; i++) {
        is_offered |= strcmp(value.string, parameter->choices[i]) == 0;
    }
    return is_offered || fail_with_choices(parameter, error);
}

static bool parse_boolean(const char *text, double *number, zs_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < ZS_COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *number = (double)(i % 2);
            return true;
        }
    }
    return zs_fail(error, "it must be true or false");
}

static bool parse(zs_parameter_type type, const char *text, zs_parameter_value *value,
                  zs_error *error) {
    if (type == ZS_PARAMETER_STRING) {
        value->string = text;
        return true;
    }
    if (type == ZS_PARAMETER_BOOLEAN) {
        return parse_boolean(text, &value->number, error);
    }
    char *end = NULL;
    value->number = strtod(text, &end);
    return (end != text && *end == '\0' && isfinite(value->number)) ||
           zs_fail(error, "it must be a number such as 2.5");
}

static void apply_settings(lua_State *lua, zs_parameter *parameter) {
    const zs_scene_options *options = zs_script_of(lua)->options;
    for (size_t i = 0; i < options->setting_count; i++) {
        const char *text = value_for(options->settings[i], parameter->name);
        zs_parameter_value value = {0};
        zs_error cause;
        if (!text) {
            continue;
        }
        if (parse(parameter->type, text, &value, &cause) && fits(parameter, value, &cause)) {
            value.string = value.string ? zs_script_keep_string(lua, value.string) : NULL;
            parameter->value = value;
        } else if (!options->ignore_unfit_settings) {
            zs_call_fail(lua, "cannot set %.200s: %.600s", options->settings[i], cause.message);
        }
    }
}

static void read_default(lua_State *lua, zs_parameter *parameter) {
    zs_parameter_value *value = &parameter->default_value;
    switch (lua_type(lua, DEFAULT)) {
    case LUA_TNUMBER:
        parameter->type = ZS_PARAMETER_NUMBER;
        value->number = zs_argument_number(lua, DEFAULT, "the default", ZS_ANY_NUMBER);
        break;
    case LUA_TBOOLEAN:
        parameter->type = ZS_PARAMETER_BOOLEAN;
        value->number = lua_toboolean(lua, DEFAULT);
        break;
    case LUA_TSTRING:
        parameter->type = ZS_PARAMETER_STRING;
        value->string = zs_script_keep_string(lua, zs_argument_string(lua, DEFAULT, "the default"));
        break;
    default:
        zs_argument_fail(lua, DEFAULT, "the default", "a number, a boolean or a string");
    }
    parameter->value = *value;
}

static void read_choices(lua_State *lua, zs_parameter *parameter) {
    if (parameter->type != ZS_PARAMETER_STRING) {
        zs_call_fail(lua, "only a string has choices");
    }
    size_t count = zs_argument_list(lua, -1, "choices");
    const char **choices = zs_script_keep(lua, NULL, count, sizeof *choices);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        choices[i] = zs_script_keep_string(lua, zs_argument_string(lua, -1, "each choice"));
        lua_pop(lua, 1);
    }
    parameter->choices = choices;
    parameter->choice_count = count;
}

static void read_options(lua_State *lua, zs_parameter *parameter) {
    zs_argument_options(lua, OPTIONS);
    parameter->min = zs_option_number(lua, OPTIONS, "min", ZS_ANY_NUMBER, -INFINITY);
    parameter->max = zs_option_number(lua, OPTIONS, "max", ZS_ANY_NUMBER, INFINITY);
    parameter->step = zs_option_number(lua, OPTIONS, "step", ZS_POSITIVE, 0);
    bool has_range = isfinite(parameter->min) || isfinite(parameter->max) || parameter->step > 0;
    if (has_range && parameter->type != ZS_PARAMETER_NUMBER) {
        zs_call_fail(lua, "only a number has a min, a max or a step");
    }
    if (zs_option_push(lua, OPTIONS, "choices")) {
        read_choices(lua, parameter);
    }
    zs_error cause;
    if (!fits(parameter, parameter->default_value, &cause)) {
        zs_call_fail(lua, "the default of '%.60s' is unfit: %.600s", parameter->name,
                     cause.message);
    }
}

static const zs_parameter *find(const zs_script *script, const char *name) {
    for (size_t i = 0; i < script->parameters.count; i++) {
        if (strcmp(script->parameters.items[i].name, name) == 0) {
            return &script->parameters.items[i];
        }
    }
    return NULL;
}

static bool have_same_default(const zs_parameter *a, const zs_parameter *b) {
    const char *a_string = a->default_value.string;
    const char *b_string = b->default_value.string;
    return a->type == b->type && a->default_value.number == b->default_value.number &&
           (!a_string || !b_string || strcmp(a_string, b_string) == 0);
}

// An integer's whole settings stay integers, so that they print and index as the default does.
static int push_value(lua_State *lua, const zs_parameter *parameter) {
    double number = parameter->value.number;
    if (parameter->type == ZS_PARAMETER_STRING) {
        lua_pushstring(lua, parameter->value.string);
    } else if (parameter->type == ZS_PARAMETER_BOOLEAN) {
        lua_pushboolean(lua, number != 0);
    } else if (lua_isinteger(lua, DEFAULT) && number == floor(number) && fabs(number) < 0x1p53) {
        lua_pushinteger(lua, (lua_Integer)number);
    } else {
        lua_pushnumber(lua, number);
    }
    return 1;
}

int zs_parameters_declare(lua_State *lua) {
    zs_script *script = zs_script_of(lua);
    zs_parameter parameter = {.name = zs_argument_string(lua, NAME, "the name")};
    if (parameter.name[0] == '\0' || strchr(parameter.name, '=')) {
        zs_argument_fail(lua, NAME, "the name", "a word without '='");
    }
    read_default(lua, &parameter);
    read_options(lua, &parameter);
    const zs_parameter *earlier = find(script, parameter.name);
    if (earlier && !have_same_default(earlier, &parameter)) {
        zs_call_fail(lua, "'%.60s' was declared before, with another default", parameter.name);
    }
    if (earlier) {
        return push_value(lua, earlier);
    }
    parameter.name = zs_script_keep_string(lua, parameter.name);
    apply_settings(lua, &parameter);
    if (!zs_array_push(&script->parameters, parameter)) {
        zs_script_fail_memory(lua);
    }
    return push_value(lua, &parameter);
}

void zs_parameters_check_settings(lua_State *lua) {
    const zs_script *script = zs_script_of(lua);
    const zs_scene_options *options = script->options;
    luaL_checkstack(lua, 1, NULL);
    for (size_t i = 0; !options->ignore_unfit_settings && i < options->setting_count; i++) {
        const char *setting = options->settings[i];
        if (!strchr(setting, '=')) {
            zs_script_fail(lua, "the setting '%.200s' must read NAME=VALUE", setting);
        }
        zs_spelling spelling = {.written = lua_pushlstring(lua, setting, strcspn(setting, "="))};
        if (!find(script, spelling.written)) {
            for (size_t j = 0; j < script->parameters.count; j++) {
                zs_spelling_consider(&spelling, script->parameters.items[j].name);
            }
            zs_script_fail(lua, "the scene has no parameter '%.60s'%s", spelling.written,
                           spelling.advice);
        }
        lua_pop(lua, 1);
    }
}
