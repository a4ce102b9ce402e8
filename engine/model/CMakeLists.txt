zs_add_layer(zs_model zs_base)
target_sources(zs_model PRIVATE
  bounds/bounds.c
  bounds/minorant.c
  bounds/reshaping.c
  bounds/rules.c
  bounds/search.c
  evaluate/color.c
  evaluate/double_data.c
  evaluate/intervals.c
  evaluate/reference.c
  evaluate/tree_path.c
  evaluate/steps.c
  evaluate/values.c
  expression.c
  operand_order.c
  formula.c
  operations.c
  transform.c
  tree.c
  tree_size.c
)
