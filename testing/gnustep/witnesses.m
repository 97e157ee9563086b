// Lets Objective-C itself say what it has been given, and make what Java is to read.
#import <Foundation/Foundation.h>

static long alive;

// Its deallocation autoreleases another object, as Metal's objects do.
@interface Counted : NSObject {
    BOOL isLeftBehind;
}
@end

@implementation Counted
+ (id)allocWithZone:(NSZone *)zone {
    __atomic_add_fetch(&alive, 1, __ATOMIC_SEQ_CST);
    return [super allocWithZone:zone];
}

- (void)dealloc {
    if (!isLeftBehind) {
        Counted *other = [[Counted new] autorelease];
        other->isLeftBehind = YES;
    }
    __atomic_sub_fetch(&alive, 1, __ATOMIC_SEQ_CST);
    [super dealloc];
}
@end

long counted_alive(void) {
    return __atomic_load_n(&alive, __ATOMIC_SEQ_CST);
}

id counted_autoreleased(void) {
    return [[Counted new] autorelease];
}

id string_of_utf16(const unichar *units, long count) {
    return [NSString stringWithCharacters:units length:count];
}

long string_equals_utf16(NSString *string, const unichar *units, long count) {
    return [string compare:string_of_utf16(units, count) options:NSLiteralSearch] == NSOrderedSame;
}

id string_split_at_commas(NSString *string) {
    return [string componentsSeparatedByString:@","];
}

id array_joined_by_commas(NSArray *array) {
    return [array componentsJoinedByString:@","];
}

id dictionary_of_colours(void) {
    return [NSDictionary dictionaryWithObjectsAndKeys:@"red", @"r", @"green", @"g", nil];
}

id url_contents(NSURL *url) {
    return [url isFileURL] ? [NSString stringWithContentsOfFile:[url path] encoding:NSUTF8StringEncoding error:NULL] : nil;
}

id url_text(NSURL *url) {
    return [url absoluteString];
}

// Leaves Foundation's own error if the text is no JSON, and otherwise writes nothing.
id parse_json(NSString *text, NSError **error) {
    return [NSJSONSerialization JSONObjectWithData:[text dataUsingEncoding:NSUTF8StringEncoding] options:0 error:error];
}

id error_of(NSString *domain, long code, NSString *description) {
    NSDictionary *details = [NSDictionary dictionaryWithObject:description forKey:NSLocalizedDescriptionKey];
    return [NSError errorWithDomain:domain code:code userInfo:details];
}
