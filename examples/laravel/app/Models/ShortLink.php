<?php

namespace App\Models;

use Illuminate\Database\Eloquent\Model;
use Illuminate\Support\Facades\DB;
use Illuminate\Validation\ValidationException;

class ShortLink extends Model
{
    protected $fillable = ['code', 'url', 'expires_at'];
    protected $casts = ['expires_at' => 'datetime'];
    // Without the zone, a server in another time zone stores the wrong expiry.
    protected $dateFormat = 'Y-m-d H:i:sP';

    protected static function booted(): void
    {
        // Eloquent reads back only the primary key, and the model must learn its code.
        static::created(fn ($link) => $link->refresh());
        static::saving(function ($link) {
            $isNewAlias = strcasecmp($link->code ?? '', $link->getOriginal('code') ?? '') !== 0;
            $problems = array_filter((array) DB::selectOne(
                'SELECT (shortcode.url_problem(?)).message AS url,
                        (shortcode.alias_problem(?)).message AS code',
                [$link->url, $isNewAlias ? $link->code ?? '' : null]
            ));
            if ($problems) {
                throw ValidationException::withMessages($problems);
            }
        });
    }

    /** Finds a link in any letter case, by the expression that the index has. */
    public static function findLink(string $code): ?self
    {
        return str_contains($code, "\0") ? null
            : static::whereRaw('lower(code COLLATE "C") = lower(? COLLATE "C")', [$code])->first();
    }
}
