/* A second static function named `helper`. */

extern int cell;

int second_helper(void);

static int helper(void)
{
    return cell + 2;
}

int second_helper(void)
{
    return helper();
}
