<?php

use Illuminate\Support\Facades\{DB, Route};

Route::get('/{code}', function (string $code) {
    abort_if(str_contains($code, "\0"), 404);
    $link = DB::selectOne('SELECT status, url FROM shortcode.lookup(?)', [$code]);
    // A header takes only ASCII. Escapes that the URL already has stay as they are.
    $encode = fn (array $match) => rawurlencode($match[0]);
    return match ($link->status) {
        'live' => redirect()->away(preg_replace_callback('/[\x80-\xff]+/', $encode, $link->url)),
        'expired', 'disabled', 'retired' => abort(410),
        default => abort(404),
    };
});
